//! What a container is cut into, and how each such record is parsed and read.

use emend_domain::Json;
use emend_domain::json::JsonError;

use super::{Problem, table};
use crate::limits::check_text;
use crate::readers::{Gathered, Outcome, Reader, Reading, Rewrap};

pub const NOT_UTF8: &str =
    "the text is not UTF-8; save it as UTF-8, or give its `encoding` under `data_files`";

pub enum Record {
    /// The text of one value, and how far into its line it starts.
    Json {
        bytes: Vec<u8>,
        column: usize,
        place: Place,
    },
    /// A file of its own, with its name, that holds one value.
    Member(String, Vec<u8>),
    /// An object whose strings may hold JSON.
    Row(Json),
    /// The events, messages or spans of one trace.
    Gathered(Gathered),
    Refused(String),
}

/// Where a value stands, as to a wrapper that is too large to be one record.
#[derive(Clone)]
pub enum Place {
    Alone,
    InList(Rewrap),
    /// It holds the wrapper's keys before or after that list. Those after come with its start.
    BesideList(Json),
}

impl Record {
    pub fn read(self, line: usize, reader: &Reader) -> Reading {
        let here = |cause| Problem { line, cause };
        let reading = match self {
            Record::Json { bytes, column, place } => match (json(&bytes, column), place) {
                (Err(fault), _) => Err(Problem { line: line + fault.line - 1, ..fault }),
                (Ok(value), Place::Alone) => Ok(reader.read(line, value)),
                (Ok(value), Place::InList(rewrap)) => Ok(reader.read(line, rewrap(value))),
                (Ok(value), Place::BesideList(start)) => {
                    Ok(reader.read_beside_list(line, start, value))
                }
            },
            Record::Member(name, bytes) => check_text(&bytes)
                .map_err(|cause| format!("{name}: {cause}"))
                .and_then(|()| {
                    json(&bytes, 0)
                        .map_err(|fault| format!("{name}:{}: {}", fault.line, fault.cause))
                })
                .map(|value| reader.read(line, value))
                .map_err(here),
            Record::Row(row) => {
                table::unpack(row, reader.mapping()).map(|row| reader.read(line, row)).map_err(here)
            }
            Record::Gathered(gathered) => Ok(reader.read_gathered(gathered)),
            Record::Refused(cause) => Err(here(cause)),
        };
        reading.unwrap_or_else(|Problem { line, cause }| Reading {
            outcomes: vec![Outcome::new(line, Err(cause))],
            pieces: Vec::new(),
        })
    }
}

/// A problem's line counts from the start of `bytes`.
fn json(bytes: &[u8], start_column: usize) -> Result<Json, Problem> {
    let text = std::str::from_utf8(bytes).map_err(|error| Problem {
        line: 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count(),
        cause: match error.error_len() {
            Some(_) => NOT_UTF8.into(),
            None => "not valid JSON: the JSON ends too early".into(),
        },
    })?;
    Json::parse_lenient(text.trim_end()).map_err(|JsonError { cause, line, column }| {
        let (line, cause) = match (line, column) {
            (1, _) => (1, format!("{cause} at column {}", start_column + column)),
            // The parser has taken the line end that it objects to.
            (_, 1) if cause.contains("character") => {
                (line - 1, "the line ends inside a string".into())
            }
            _ => (line, format!("{cause} at column {column}")),
        };
        Problem { line, cause: format!("not valid JSON: {cause}") }
    })
}
