//! Message lists: ordered turns with a role, a call in one and its result in a later one.

pub mod gemini;
pub mod inspect_ai;
pub mod mini_swe_agent;
pub mod plain;
pub mod smolagents;
pub mod tau_bench;

use emend_domain::Json;
use emend_domain::config::Mapping;

use super::blocks::message::is_message;
use super::blocks::{Exchange, Fields};
use super::rows::CONVERSATION_IDS;

/// Whether `record` is a list of messages or holds one, with a message that passes `test`.
fn holds(record: &Json, test: impl Fn(&Json) -> bool) -> bool {
    let is_list = match record {
        // Not a list of whole conversations.
        Json::Array(entries) => entries.iter().any(is_message),
        // Not a single message, or an event around one.
        _ => ![record, &record["message"], &record["content"]].into_iter().any(is_message),
    };
    is_list && Exchange::any(record, &test)
}

/// Gathers a file that has a message on each line or row, of one conversation or of several.
fn by_conversation(record: &Json, _: &Mapping) -> Option<String> {
    is_message(record).then(|| record.any(CONVERSATION_IDS).text().into())
}
