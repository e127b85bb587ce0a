//! Event logs: a stream of typed entries, many of them bookkeeping.

pub mod claude_code;
pub mod codex_cli;
pub mod gemini_cli;
pub mod openhands;
pub mod openhands_sdk;

use std::collections::BTreeMap;

use emend_domain::{Json, Object};

use super::blocks::Fields;
use super::format::Format;

/// The key in a trace's metadata that counts the lines of its log that were left out.
pub const SKIPPED: &str = "skipped_events";

/// For a log that leaves lines out, the types of those that hold nothing of the conversation.
pub fn bookkeeping(format: &str) -> Option<&'static [&'static str]> {
    match format {
        "claude-code" => Some(claude_code::BOOKKEEPING),
        "codex-cli" => Some(codex_cli::BOOKKEEPING),
        _ => None,
    }
}

/// The id of the session that `line` opens, if it opens one.
pub fn opens<'a>(format: &Format, line: &'a Json) -> Option<&'a str> {
    match format.name {
        "claude-code" => claude_code::opens(line),
        "codex-cli" => codex_cli::opens(line),
        "gemini" => gemini_cli::opens(line),
        _ => None,
    }
}

/// Follows the sessions of logs that were joined into one file.
#[derive(Default)]
pub struct Session(Option<String>);

impl Session {
    /// Takes the id that an event opens, if any, and says whether that ends an earlier session.
    pub fn ends_at(&mut self, opens: Option<&str>) -> bool {
        opens.is_some_and(|id| self.0.replace(id.into()).is_some_and(|before| before != id))
    }
}

/// Splits such a log. `opens` gives the id of the session that an event opens, if it opens one.
fn sessions(log: Json, opens: impl Fn(&Json) -> Option<&str>) -> Vec<Vec<Json>> {
    let (mut sessions, mut current) = (vec![Vec::new()], Session::default());
    for event in log.into_items() {
        if current.ends_at(opens(&event)) {
            sessions.push(Vec::new());
        }
        let last = sessions.len() - 1;
        sessions[last].push(event);
    }
    sessions
}

/// How many events of each type were left out.
#[derive(Default)]
pub struct Skipped(pub BTreeMap<String, usize>);

impl Skipped {
    pub fn count(&mut self, kind: &str) {
        *self.0.entry(kind.into()).or_default() += 1;
    }
}

impl From<Skipped> for Json {
    fn from(skipped: Skipped) -> Json {
        skipped.0.into_iter().map(|(kind, count)| (kind, count.into())).collect::<Object>().into()
    }
}
