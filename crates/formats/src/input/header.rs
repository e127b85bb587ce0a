//! Finds a table's separator and its row of column names, below any title.

use std::cmp::Reverse;
use std::collections::HashMap;

use csv::{ByteRecord, ReaderBuilder};
use emend_domain::config::Mapping;

use crate::readers::row_columns;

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
    let of_traces = (runs().chain(PROSE_COLUMNS).chain(["tools", "system"]))
        .chain([&mapping.id_key, &mapping.final_answer_key].map(String::as_str))
        .chain(mapping.text_key.as_deref());
    let names = cells.iter().map(|cell| String::from_utf8_lossy(cell).trim().into()).collect();
    let names = respelt(names, of_traces);
    let is_familiar = runs().any(|run| names.iter().any(|name| name == run));
    let has_rows = |names: &[String]| {
        names.iter().any(|name| *name == mapping.step_text_key || name == "role")
    };
    let of_rows = respelt(names.clone(), row_columns(mapping));
    let names = if !is_familiar && has_rows(&of_rows) { of_rows } else { names };
    Some(Header { separator, row, names, is_familiar })
}

/// `Final Answer` is the column `final_answer`. Of known names that are so alike, the last counts.
fn respelt<'a>(names: Vec<String>, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let fold = |name: &str| name.to_lowercase().replace([' ', '-', '\u{a0}'], "_");
    let known: HashMap<String, &str> = known.map(|name| (fold(name), name)).collect();
    names.into_iter().map(|name| known.get(&fold(&name)).map_or(name, |it| (*it).into())).collect()
}
