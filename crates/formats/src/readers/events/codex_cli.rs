//! Codex CLI's rollout files: items of the Responses API in an envelope.

use std::collections::HashMap;

use emend_domain::{Json, Trace};

use super::{SKIPPED, Skipped, sessions};
use crate::readers::blocks::message::{self, is_message};
use crate::readers::blocks::{Content, Conversation, Fields, Item, Join, Reply, attachment};
use crate::readers::format::Format;

const TYPES: &[&str] = &["session_meta", "response_item", "event_msg", "turn_context", "compacted"];
/// How the messages start that Codex writes in the user's name.
const INJECTED: &[&str] = &[
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<skill>",
    "<user_shell_command>",
];
/// Events that mark a turn's bounds, or that repeat an item.
pub const BOOKKEEPING: &[&str] = &[
    "agent_reasoning",
    "agent_reasoning_raw_content",
    "context_compacted",
    "exec_command_end",
    "item_completed",
    "mcp_tool_call_end",
    "patch_apply_end",
    "session_meta",
    "task_complete",
    "task_started",
    "thread_settings_applied",
    "turn_aborted",
    "web_search_end",
];

pub const FORMAT: Format = Format {
    name: "codex-cli",
    recognises: |record, _| record.items().iter().any(|line| line.str("type") == "session_meta"),
    gathers: |line, _| (TYPES.contains(&line.str("type")) && line.has("payload")).then(String::new),
    read: |log, _| {
        // A fork names its parent session in a second opening line, which gives no trace.
        let has_turns = |lines: &Vec<Json>| lines.iter().any(|it| it.str("type") != "session_meta");
        sessions(log, opens).into_iter().filter(has_turns).map(read_session).map(Ok).collect()
    },
};

pub fn opens(line: &Json) -> Option<&str> {
    (line.str("type") == "session_meta").then(|| line["payload"].str("id"))
}

fn read_session(lines: Vec<Json>) -> Trace {
    let (mut conversation, mut skipped) = (Conversation::default(), Skipped::default());
    // Events repeat the messages, but some words are only in an event.
    let mut in_items = HashMap::<String, usize>::new();
    for line in lines.iter().filter(|line| line["payload"].has("role")) {
        for part in line["payload"]["content"].items() {
            *in_items.entry(part.str("text").trim().into()).or_default() += 1;
        }
    }
    for mut line in lines {
        let mut payload = line.take("payload");
        match (line.str("type"), payload.str("type")) {
            ("session_meta", _) if conversation.id.is_empty() => {
                conversation.id = payload.take_text(&["id"]);
                let system = payload.take_any(&["base_instructions", "instructions"]);
                conversation.push(Item::System(system.into()));
                conversation.extra.keep(payload);
            }
            ("turn_context", _) => conversation.extra.put("turn_context", payload),
            ("response_item", _) if is_message(&payload) => add_item(payload, &mut conversation),
            ("event_msg", "user_message" | "agent_message") => {
                match in_items.get_mut(payload.str("message").trim()) {
                    Some(count @ 1..) => *count -= 1,
                    _ => conversation.push(read_event(payload)),
                }
            }
            ("event_msg", "token_count") => {
                conversation.extra.put("usage", payload.take_at(&["info", "total_token_usage"]));
            }
            ("event_msg", kind) => skipped.count(kind),
            ("response_item" | "compacted", _) => conversation.push(Item::Other(payload)),
            (kind, _) => skipped.count(kind),
        }
    }
    conversation.extra.put(SKIPPED, skipped);
    conversation.finish()
}

fn read_event(mut event: Json) -> Item {
    let mut content = Content::from(event.take("message"));
    content.attachments.extend(event.take_items("images").into_iter().map(attachment::image));
    match event.str("type") {
        "user_message" => Item::User(content),
        _ => Item::Agent(Reply { content, join: Join::Adjacent, ..Reply::default() }),
    }
}

fn add_item(mut item: Json, conversation: &mut Conversation) {
    if item["output"].has_any(&["output", "content"]) {
        item.lift("output");
        let code = item["metadata"]["exit_code"].as_number::<i64>();
        let failed = code.is_some_and(|code| code != 0) || item["success"] == Json::Bool(false);
        item.set("failed", failed);
    }
    let mut items = Vec::new();
    message::read(item, &mut items);
    conversation.extend(items.into_iter().map(|item| match item {
        Item::User(content) if INJECTED.iter().any(|start| content.text.starts_with(start)) => {
            Item::Context(content)
        }
        other => other,
    }));
}
