//! Tables with a step or a message on each row.

use std::collections::HashSet;

use emend_domain::config::Mapping;
use emend_domain::{Json, Object};

use super::Reader;
use super::blocks::Fields;
use super::steps::flat::{RESULTS, THOUGHTS};

/// The columns that say which trace a row of steps belongs to.
pub const TRACE_IDS: &[&str] = &["trace_id", "trajectory_id", "episode_id", "run_id"];
/// The same for a row of messages.
pub const CONVERSATION_IDS: &[&str] = &["conversation_id", "session_id", "thread_id", "trace_id"];
/// The columns that number the rows of a trace.
const POSITIONS: &[&str] =
    &["step", "step_index", "step_number", "message_index", "turn_index", "turn"];

/// The columns by which such rows are recognised, grouped and ordered.
pub fn row_columns(mapping: &Mapping) -> impl Iterator<Item = &str> {
    let message = &["role", "content", "from", "value"];
    let usual = [TRACE_IDS, CONVERSATION_IDS, POSITIONS, THOUGHTS, RESULTS, message];
    usual.into_iter().flatten().copied().chain([mapping.step_text_key.as_str()])
}

pub enum RowKind {
    Unknown,
    Trace,
    /// A step or a message, with the column that names its trace.
    Piece {
        id: Option<usize>,
    },
}

impl Reader {
    /// What a row is that fills these columns.
    pub fn row_kind(&self, names: &[String]) -> RowKind {
        // Each cell holds its column's name, so the key of the trace says where it came from.
        let row: Object = names.iter().map(|name| (name.clone(), name.as_str().into())).collect();
        match self.identify(&row.into()) {
            None => RowKind::Unknown,
            Some((_, None)) => RowKind::Trace,
            Some((_, Some(key))) => {
                RowKind::Piece { id: names.iter().position(|name| *name == key && !key.is_empty()) }
            }
        }
    }
}

/// A sorted sheet or a query may list rows in any order, so their numbers decide, if each has its own.
pub fn in_order(mut rows: Vec<Json>) -> Vec<Json> {
    // pandas writes 12 as 12.0 once a column has a gap.
    let number =
        |row: &Json| row.any(POSITIONS).text().trim().trim_end_matches(".0").parse::<u64>().ok();
    let numbers: Option<HashSet<_>> = rows.iter().map(number).collect();
    if numbers.is_some_and(|numbers| numbers.len() == rows.len()) {
        rows.sort_by_cached_key(number);
    }
    rows
}
