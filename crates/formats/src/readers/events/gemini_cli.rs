//! Gemini CLI's chat recordings: one JSON object, or since then a log of changes to it.

use std::collections::HashMap;

use emend_domain::Json;
use emend_domain::config::Mapping;

use crate::readers::blocks::{
    Call, Content, Conversation, Extra, Fields, Item, Reply, Return, message,
};
use crate::readers::format::{Format, Traces};

pub const FORMAT: Format = Format {
    name: "gemini",
    recognises: |record, _| {
        record.items().iter().any(is_header)
            || (is_header(record) && record.has("messages"))
            || record["messages"].items().iter().any(|message| message.str("type") == "gemini")
    },
    gathers: |record, _| is_change(record).then(|| "cli".into()),
    read,
};

fn is_header(record: &Json) -> bool {
    record.has("sessionId") && record.has("projectHash")
}

pub fn opens(record: &Json) -> Option<&str> {
    is_header(record).then(|| record.str("sessionId"))
}

fn is_change(record: &Json) -> bool {
    let is_message = ["user", "gemini", "info", "error", "warning"].contains(&record.str("type"))
        && ["id", "timestamp", "content"].iter().all(|key| record.has(key));
    is_message || is_header(record) || record.has_any(&["$set", "$rewindTo"])
}

/// The messages as they stand after every change. A later one replaces one with the same id.
#[derive(Default)]
struct Recording {
    messages: Vec<Json>,
    places: HashMap<String, usize>,
    extra: Extra,
}

impl Recording {
    fn apply(&mut self, mut change: Json) {
        if change.has("$rewindTo") {
            let place = self.place(change.str("$rewindTo"));
            return self.messages.truncate(place.unwrap_or_default());
        }
        if change.has("type") {
            return self.put(change);
        }
        change.lift("$set");
        if change.has("messages") {
            self.messages.clear();
            change.take_items("messages").into_iter().for_each(|message| self.put(message));
        }
        self.extra.keep(change);
    }

    fn place(&self, id: &str) -> Option<usize> {
        let stands = |at: &usize| self.messages.get(*at).is_some_and(|it| it.str("id") == id);
        self.places.get(id).copied().filter(|at| !id.is_empty() && stands(at))
    }

    fn put(&mut self, message: Json) {
        match self.place(message.str("id")) {
            Some(place) => self.messages[place] = message,
            None => {
                self.places.insert(message.str("id").into(), self.messages.len());
                self.messages.push(message);
            }
        }
    }
}

fn read(record: Json, _: &Mapping) -> Traces {
    let mut recording = Recording::default();
    record.into_items().into_iter().for_each(|change| recording.apply(change));
    let mut conversation = Conversation::default();
    let mut session = Json::from(recording.extra);
    conversation.id = session.take_text(&["sessionId"]);
    conversation.extra.keep(session);
    for mut entry in recording.messages {
        entry.discard(&["id", "displayContent"]);
        match entry.str("type") {
            "gemini" => conversation.push(Item::Agent(read_reply(entry))),
            "user" => {
                entry.rename("type", "role");
                let mut items = Vec::new();
                message::read(entry, &mut items);
                conversation.extend_with_repeats(items);
            }
            _ => conversation.push(Item::Other(entry)),
        }
    }
    vec![Ok(conversation.finish())]
}

fn read_reply(mut entry: Json) -> Reply {
    let mut reply = Reply::from(entry.take("content"));
    let thoughts = entry.take_items("thoughts");
    if reply.reasoning.is_empty() {
        for thought in thoughts {
            let lines = [thought.str("subject"), thought.str("description")];
            reply.think(lines.join("\n").trim().into());
        }
    }
    if !entry["toolCalls"].is_blank() {
        reply.calls = entry.take_items("toolCalls").into_iter().map(read_call).collect();
    }
    entry.discard(&["type"]);
    reply.content.extra.keep(entry);
    reply
}

fn read_call(mut call: Json) -> Call {
    call.discard(&["displayName", "description", "resultDisplay", "renderOutputAsMarkdown"]);
    let (mut parts, failed) = (call.take_items("result"), call.str("status") == "error");
    if failed || call.str("status") == "success" {
        call.take("status");
    }
    let has_result = !parts.is_empty();
    for part in &mut parts {
        let mut response = part.take_at(&["functionResponse", "response"]);
        if !response.is_null() {
            let said = response.take_any(&["output", "error"]);
            *part = if said.is_null() { response } else { said }.into_text().into();
        }
    }
    let returned =
        has_result.then(|| Return { failed, ..Content::from(Json::Array(parts)).into() });
    Call { returned, ..Call::read(call) }
}
