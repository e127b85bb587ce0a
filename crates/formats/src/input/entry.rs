//! A trace that is within the limits, in the form in which it is stored.

use emend_domain::trace::{CALLS, TEXT};
use emend_domain::{Json, Trace};
use sha2::{Digest, Sha256};

use super::Problem;
use crate::limits::check_trace;
use crate::readers::Outcome;

/// How a trace with an empty id starts as JSON.
const NO_ID: &str = r#"{"id":"""#;
const TASK_CHARS: usize = 200;
/// A longer id would not fit in an address.
const ID_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub line: usize,
    pub id: String,
    /// Whether the file gave it no id, so that it has one from its content.
    pub is_unnamed: bool,
    /// Of what the trace says: not of its id, nor of how its steps were laid out.
    pub content_hash: String,
    pub format: String,
    /// The start of the task.
    pub task: String,
    pub steps: usize,
    /// Structured calls and actions written as text.
    pub calls: usize,
    pub has_structured_calls: bool,
    /// Whether the agent speaks to the user before its final answer.
    pub talks: bool,
    /// The field of a step that holds an action written as text.
    pub action_key: String,
    /// What may have been misread, as the rest of a sentence about the trace.
    pub doubt: Option<String>,
    json_without_id: Box<str>,
}

impl Entry {
    pub(super) fn admit(Outcome { line, trace, doubt }: Outcome) -> Result<Entry, Problem> {
        let entry = trace.and_then(|trace| Entry::new(line, trace, doubt));
        entry.map_err(|cause| Problem { line, cause })
    }

    fn new(line: usize, mut trace: Trace, doubt: Option<String>) -> Result<Entry, String> {
        let id = std::mem::take(&mut trace.id);
        let is_folded = std::mem::take(&mut trace.is_folded);
        let to_json = |trace: &Trace| serde_json::to_string(trace).map_err(|it| it.to_string());
        let mut json = to_json(&trace)?;
        // In an array on one line, only the id tells which trace is meant.
        check_trace(&trace, json.len())
            .map_err(|cause| if id.is_empty() { cause } else { format!("{id:.100}: {cause}") })?;
        let content_hash = hex::encode(&Sha256::digest(&json)[..16]);
        if is_folded {
            trace.is_folded = true;
            json = to_json(&trace)?;
        }
        let mut entry = Entry {
            line,
            is_unnamed: id.trim().is_empty(),
            id,
            content_hash,
            task: trace.task.trim_start().chars().take(TASK_CHARS).collect(),
            steps: trace.steps.len(),
            calls: trace.call_count(),
            has_structured_calls: trace.steps.iter().any(|step| !step.0[CALLS].items().is_empty()),
            talks: trace.steps.iter().any(|step| !step.0[TEXT].is_null()),
            doubt,
            format: trace.format,
            action_key: trace.keys.action,
            json_without_id: json.as_str().into(),
        };
        if entry.is_unnamed {
            entry.id = entry.content_hash[..16].into();
        } else if entry.id.len() > ID_BYTES || matches!(entry.id.as_str(), "." | "..") {
            // Browsers take `.` and `..` out of an address.
            entry.id.truncate(entry.id.floor_char_boundary(ID_BYTES));
            entry.id = entry.id_with_suffix();
        }
        Ok(entry)
    }

    /// The id to use when another trace has this one's.
    pub fn id_with_suffix(&self) -> String {
        format!("{}-{}", self.id, &self.content_hash[..8])
    }

    /// The [`Trace`] as JSON, under its present id.
    pub fn json(&self) -> String {
        let id = Json::from(self.id.as_str()).to_string();
        [r#"{"id":"#, &id, &self.json_without_id[NO_ID.len()..]].concat()
    }

    /// Roughly what it takes in memory.
    pub fn bytes(&self) -> usize {
        self.json_without_id.len()
    }
}
