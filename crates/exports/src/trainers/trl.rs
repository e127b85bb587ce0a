//! Conversational datasets for TRL's `SFTTrainer` and `DPOTrainer`.

use std::borrow::Cow;

use emend_domain::Json;
use emend_domain::api::export::Reason;

use super::chat::{self, ChatMessage};
use super::examples::Example;
use super::message::Reply;
use crate::fields::{Fields, as_text};

/// Whether the format can hold the example.
pub fn check(example: &Example) -> Result<(), Reason> {
    example.require_object_arguments()
}

pub fn write(row: &mut Fields, example: &Example) -> Result<(), Reason> {
    check(example)?;
    row.add("prompt", &chat::prompt(example, assistant));
    let chosen = [assistant(&example.chosen)];
    match &example.rejected {
        Some(rejected) => row.add("chosen", &chosen).add("rejected", &[assistant(rejected)]),
        None => row.add("completion", &chosen),
    };
    row.add("tools", &tools(example));
    Ok(())
}

pub fn write_trajectory(row: &mut Fields, example: &Example) -> Result<(), Reason> {
    let mut messages = chat::prompt(example, assistant);
    messages.push(assistant(&example.chosen));
    row.add("messages", &messages).add("tools", &tools(example));
    Ok(())
}

fn assistant<'a>(reply: &'a Reply) -> ChatMessage<'a> {
    ChatMessage {
        reasoning_content: &reply.thought,
        ..ChatMessage::assistant(reply, Cow::Borrowed)
    }
}

/// A string, because the loader would give every tool's schema the same shape.
pub fn tools(example: &Example) -> String {
    as_text(&example.tools.iter().map(chat::tool).collect::<Vec<_>>())
}

/// Marks a file's first row. `datasets` keeps a column as JSON if its messages have unequal keys;
/// otherwise it fits them all to one type, and changes numbers and dates to do so.
pub fn keep_json(row: &[u8]) -> String {
    let mut row: Json = serde_json::from_slice(row).expect("just written");
    for column in ["prompt", "completion", "chosen", "rejected", "messages"] {
        if let Some(Json::Array(messages)) = row.get_mut(column)
            && let Some(Json::Object(first)) = messages.first_mut()
        {
            first.insert("keep_json", true);
        }
    }
    row.to_string()
}
