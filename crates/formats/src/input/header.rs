//! Finds a table's separator and its row of column names, below any title.

use std::cmp::Reverse;
use std::collections::HashMap;

use csv::{ByteRecord, ReaderBuilder};
use emend_domain::config::Mapping;
use itertools::Itertools;

use crate::readers::{Reader, RowKind, is_labelled, row_columns};

const SEPARATORS: [u8; 4] = [b',', b'\t', b';', b'|'];
const TITLE_ROWS: usize = 30;
const NAME_BYTES: usize = 100;
/// Columns that hold the run itself, besides the config's `steps_key`.
pub const RUN_COLUMNS: [&str; 4] = ["messages", "conversations", "trajectory", "contents"];
/// Columns that hold prose, besides those that the config names.
pub const PROSE_COLUMNS: [&str; 3] = ["task_description", "task", "text"];

pub struct Header {
    pub separator: u8,
    /// How many rows come before it.
    pub row: usize,
    pub names: Vec<String>,
    /// Whether it names a column that emend looks for.
    pub is_familiar: bool,
}

/// Names for a table of steps or messages whose columns are typed as words, such as `Trace ID`.
pub struct Respelling {
    pub names: Vec<String>,
    /// The rows can be read without it, and need it only if this column names several traces.
    pub only_for: Option<usize>,
}

impl Header {
    /// Whether the rows of `head` fit it and have a cell of several lines, any of which may look
    /// like the start of another kind of file.
    pub fn has_tall_cells(&self, head: &[u8]) -> bool {
        let rows = rows(self.separator).from_reader(head).into_byte_records().map_while(Result::ok);
        let rows: Vec<_> = rows.collect();
        // A stray quote in a log of `Thought:` and `Action:` lines makes such a cell too.
        let is_log = rows.iter().any(|row| is_labelled(&String::from_utf8_lossy(&row[0])));
        let mut below =
            (rows.iter().skip(self.row + 1)).filter(|row| !row.as_slice().trim_ascii().is_empty());
        let fits = |row: &ByteRecord| row.len() == self.names.len();
        // The last may be cut off.
        !is_log
            && below.clone().rev().skip(1).all(fits)
            && below.any(|row| fits(row) && row.as_slice().contains(&b'\n'))
    }

    /// Names are part of a trace, and so of its id and hash: they stay as typed wherever the rows
    /// can be read and told apart under them.
    pub fn respelling(&self, reader: &Reader) -> Option<Respelling> {
        let names = respelt(self.names.clone(), row_columns(reader.mapping()));
        if self.is_familiar || !names.iter().filter(|name| !name.is_empty()).all_unique() {
            return None;
        }
        let RowKind::Piece { id } = reader.row_kind(&names) else { return None };
        let has_trace_id = id.is_some_and(|id| names[id] != reader.mapping().id_key);
        let only_for = match reader.row_kind(&self.names) {
            RowKind::Unknown => None,
            RowKind::Trace if has_trace_id => None,
            RowKind::Piece { id: None } => Some(id?),
            RowKind::Trace | RowKind::Piece { .. } => return None,
        };
        Some(Respelling { names, only_for })
    }
}

pub fn rows(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// Of the rows before the first that holds JSON, the one that looks most like column names.
pub fn find(head: &[u8], mapping: &Mapping) -> Option<Header> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let rows = rows(separator).from_reader(head).into_byte_records().map_while(Result::ok);
        (rows.take(TITLE_ROWS).take_while(|row| !row.as_slice().contains(&b'{')).enumerate())
            .filter_map(move |(row, cells)| candidate(separator, row, &cells, mapping))
    });
    let width = |header: &Header| header.names.iter().filter(|name| !name.is_empty()).count();
    candidates
        .filter(|header| header.is_familiar || width(header) > 1)
        .min_by_key(|header| (!header.is_familiar, Reverse(width(header)), header.row))
}

fn candidate(separator: u8, row: usize, cells: &ByteRecord, mapping: &Mapping) -> Option<Header> {
    let is_name = |cell: &[u8]| cell.len() <= NAME_BYTES && !cell.contains(&b'"');
    if !cells.iter().all(is_name) {
        return None;
    }
    let runs = || RUN_COLUMNS.into_iter().chain([mapping.steps_key.as_str()]);
    let known = (runs().chain(PROSE_COLUMNS).chain(["tools", "system"]))
        .chain([&mapping.id_key, &mapping.final_answer_key].map(String::as_str))
        .chain(mapping.text_key.as_deref());
    let names = cells.iter().map(|cell| String::from_utf8_lossy(cell).trim().into()).collect();
    let names = respelt(names, known);
    let is_familiar = runs().any(|run| names.iter().any(|name| name == run));
    Some(Header { separator, row, names, is_familiar })
}

/// `Final Answer` is the column `final_answer`. Of known names that are so alike, the last counts.
fn respelt<'a>(names: Vec<String>, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let fold = |name: &str| name.to_lowercase().replace([' ', '-', '\u{a0}'], "_");
    let known: HashMap<String, &str> = known.map(|name| (fold(name), name)).collect();
    names.into_iter().map(|name| known.get(&fold(&name)).map_or(name, |it| (*it).into())).collect()
}
