//! CSV and TSV, and the JSON that the cells of any table may hold.

use std::cell::Cell;
use std::io::{self, Read};

use csv::ByteRecord;
use emend_domain::config::Mapping;
use emend_domain::limits::{STEPS_PER_TRACE, TRACE_BYTES};
use emend_domain::{Json, Object};
use itertools::Itertools;

use super::budget::Budgeted;
use super::header::{self, Header, PROSE_COLUMNS, RUN_COLUMNS, Respelling};
use super::pipeline::Pipeline;
use super::record::{NOT_UTF8, Record};
use crate::limits::check_values;
use crate::readers::{holds_parts, words_key};

/// More than one trace has, even with several messages to a step.
const HELD_ROWS: usize = 10 * STEPS_PER_TRACE;

/// `head` is the start of `source`.
pub fn read(
    header: &Header,
    head: &[u8],
    source: impl Read,
    pipeline: &mut Pipeline,
) -> io::Result<()> {
    if let Some(name) = header.names.iter().filter(|name| !name.is_empty()).duplicates().next() {
        return Err(io::Error::other(format!("two columns are named `{name}`; rename one")));
    }
    let spent = Cell::new(0);
    let mut rows = header::rows(header.separator).from_reader(Budgeted { source, spent: &spent });
    let (mut header_cells, mut cells) = (ByteRecord::new(), ByteRecord::new());
    for _ in 0..=header.row {
        rows.read_byte_record(&mut header_cells)?;
    }
    // The parser stops after the first byte of a line end, so it has counted a lone `\n` and not
    // yet that of `\r\n`. A row's own position is no help: it lies before any empty lines.
    let counted = usize::from(head.get(rows.position().byte() as usize - 1) == Some(&b'\n'));
    let is_spaced = header_cells.iter().any(|name| name.starts_with(b" "))
        && header_cells.iter().skip(1).all(|name| name.starts_with(b" "));
    let (mut names, mut undecided) = (header.names.clone(), None);
    match header.respelling(&pipeline.reader) {
        Some(Respelling { names: usual, only_for: None }) => names = usual,
        Some(Respelling { names, only_for: Some(id) }) => undecided = Some((names, id)),
        None => {}
    }
    let mut push = |names: &[String], line, cells: &ByteRecord| {
        let record = row(names, cells, is_spaced).map_or_else(Record::Refused, Record::Row);
        pipeline.push(line, record, cells.as_slice().len())
    };
    // Rows wait while they may all be of one trace.
    let (mut held, mut held_bytes) = (Vec::<(usize, ByteRecord)>::new(), 0);
    while rows.read_byte_record(&mut cells)? {
        spent.set(0);
        if cells == header_cells || cells.as_slice().trim_ascii().is_empty() {
            continue;
        }
        let inner_lines = memchr::memchr_iter(b'\n', cells.as_slice()).count();
        let line = (rows.position().line() as usize).saturating_sub(inner_lines + counted);
        let line = line.max(cells.position().map_or(1, |start| start.line() as usize));
        if let Some((usual, _)) = undecided.take_if(|(_, id)| {
            let id = |cells| ByteRecord::get(cells, *id).filter(|id| !id.is_empty());
            let first = held.first().and_then(|(_, first)| id(first));
            let is_another = !held.is_empty() && id(&cells).is_some_and(|id| Some(id) != first);
            is_another || held.len() > HELD_ROWS || held_bytes > TRACE_BYTES
        }) {
            names = usual;
            held.drain(..).try_for_each(|(line, cells)| push(&names, line, &cells))?;
        }
        if undecided.is_some() {
            held_bytes += cells.as_slice().len() + cells.len() * size_of::<usize>();
            held.push((line, cells.iter().collect()));
        } else {
            push(&names, line, &cells)?;
        }
    }
    held.iter().try_for_each(|(line, cells)| push(&names, *line, cells))
}

/// `is_spaced`: the table has a space after each separator, which is no part of the cell.
fn row(names: &[String], cells: &ByteRecord, is_spaced: bool) -> Result<Json, String> {
    if cells.iter().skip(names.len()).any(|cell| !cell.trim_ascii().is_empty()) {
        let (found, named) = (cells.len(), names.len());
        return Err(format!(
            "the row has {found} cells and the header {named}; is a quote missing?"
        ));
    }
    let cells =
        cells.iter().map(|cell| cell.strip_prefix(b" ").filter(|_| is_spaced).unwrap_or(cell));
    let filled = names.iter().zip(cells).zip(1..).filter(|((_, cell), _)| !cell.is_empty());
    let members = filled.map(|((name, cell), number)| {
        let text = std::str::from_utf8(cell).map_err(|_| NOT_UTF8)?;
        Ok((if name.is_empty() { format!("column {number}") } else { name.clone() }, text.into()))
    });
    members.collect::<Result<Object, String>>().map(Json::from)
}

/// Parses each cell that holds a list or an object, as JSON or as pandas writes it. Prose stays
/// text whatever it looks like.
pub fn unpack(mut row: Json, mapping: &Mapping) -> Result<Json, String> {
    let words = words_key(&row);
    for (name, cell) in row.as_object_mut().iter_mut().flat_map(|row| &mut row.0) {
        let is_prose = PROSE_COLUMNS.contains(&name.as_str())
            || [&mapping.id_key, &mapping.final_answer_key].contains(&&*name)
            || mapping.text_key.as_ref() == Some(name);
        let text = cell.as_str().unwrap_or_default().trim();
        let is_run = *name == mapping.steps_key || RUN_COLUMNS.contains(&name.as_str());
        if is_prose && !is_run || !text.starts_with(['[', '{']) {
            continue;
        }
        match check_values(text.as_bytes()) {
            Ok(()) => {}
            Err(cause) if is_run => return Err(cause),
            Err(_) => continue,
        }
        match Json::parse_lenient(text).or_else(|error| Json::parse_python(text).ok_or(error)) {
            Ok(value) if words == Some(name) && !holds_parts(&value) => {}
            Ok(value) => *cell = value,
            Err(error) if is_run => {
                return Err(format!("the cell `{name}` is not valid JSON: {error}"));
            }
            Err(_) => {}
        }
    }
    Ok(row)
}
