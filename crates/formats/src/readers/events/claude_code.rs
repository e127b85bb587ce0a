//! Claude Code's session files and its `stream-json` output: Anthropic messages in an envelope.

use std::collections::{HashMap, HashSet};

use emend_domain::{Json, Trace};

use super::{SKIPPED, Skipped, sessions};
use crate::readers::blocks::{Conversation, Fields, Item, Join, message};
use crate::readers::format::Format;

const SESSION: &[&str] = &["sessionId", "session_id"];
/// How the lines start that Claude Code writes in the user's name.
const INJECTED: &[&str] =
    &["<command-", "<local-command-", "<bash-", "<system-reminder>", "Caveat:"];
/// The last two are in `stream-json`, and repeat its messages.
pub const BOOKKEEPING: &[&str] = &[
    "attachment",
    "custom-title",
    "file-history-snapshot",
    "last-prompt",
    "permission-mode",
    "progress",
    "queue-operation",
    "summary",
    "system",
    "result",
    "stream_event",
];

pub const FORMAT: Format = Format {
    name: "claude-code",
    recognises: |record, _| record.items().iter().any(is_line),
    gathers: |record, _| is_line(record).then(String::new),
    read: |log, _| sessions(log, opens).into_iter().map(read_session).map(Ok).collect(),
};

fn is_line(line: &Json) -> bool {
    let is_streamed = line.has("session_id") && line.has_any(&["message", "subtype"]);
    line.has("type") && (line.has_any(&["sessionId", "parentUuid"]) || is_streamed)
}

/// A resumed session changes its id but goes on from a parent.
pub fn opens(line: &Json) -> Option<&str> {
    let is_root = line.get("parentUuid") == Some(&Json::Null) && !line.has("logicalParentUuid");
    (is_root || line.str("subtype") == "init").then(|| line.any(SESSION).as_str())?
}

fn is_sub_agent(line: &Json) -> bool {
    line["isSidechain"] == Json::Bool(true) || line.has("parent_tool_use_id")
}

fn read_session(lines: Vec<Json>) -> Trace {
    let (mut conversation, mut skipped) = (Conversation::default(), Skipped::default());
    let (mut lines, rest): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| line["message"].has("role"));
    rest.iter().for_each(|line| skipped.count(line.str("type")));
    let mut seen = HashSet::new();
    lines.retain(|line| !line.has("uuid") || seen.insert(line["uuid"].text().into_owned()));

    // A sub-agent's own file has nothing but such lines.
    let has_main = !lines.iter().all(is_sub_agent);
    let aside: Vec<_> = lines.extract_if(.., |line| has_main && is_sub_agent(line)).collect();
    let (lines, rewound) = without_rewound(lines);
    for (key, lines) in [("sub_agent_messages", aside), ("rewound_messages", rewound)] {
        let messages: Vec<_> = lines.into_iter().map(|mut line| line.take("message")).collect();
        conversation.extra.put(key, messages);
    }
    if let Some(last) = lines.last() {
        let ids = [last.any(SESSION), &last["agentId"]].map(Json::as_str);
        conversation.id = ids.into_iter().flatten().collect::<Vec<_>>().join("-");
        for key in ["cwd", "gitBranch", "version", "entrypoint"] {
            conversation.extra.put(key, last[key].clone());
        }
    }
    lines.into_iter().for_each(|line| add_line(line, &mut conversation));
    conversation.extra.put(SKIPPED, skipped);
    conversation.finish()
}

/// A prompt with the same parent as an earlier one replaces it, and all that came after.
fn without_rewound(lines: Vec<Json>) -> (Vec<Json>, Vec<Json>) {
    let (mut kept, mut rewound) = (Vec::<Json>::new(), Vec::new());
    let mut prompt_after = HashMap::new();
    for line in lines {
        let is_result = line["message"]["content"].items().iter().any(|it| it.has("tool_use_id"));
        let is_prompt =
            line.str("type") == "user" && !is_result && line["isMeta"] != Json::Bool(true);
        if let Some(parent) = line["parentUuid"].as_str().filter(|_| is_prompt) {
            let place = prompt_after.entry(parent.to_owned()).or_insert(kept.len());
            if kept.get(*place).is_some_and(|earlier| earlier.str("parentUuid") == parent) {
                rewound.extend(kept.drain(*place..));
            }
            *place = kept.len();
        }
        kept.push(line);
    }
    (kept, rewound)
}

fn add_line(mut line: Json, conversation: &mut Conversation) {
    let mut message = line.take("message");
    // Claude Code's own notices, such as an API error.
    if message.str("model") == "<synthetic>" {
        return conversation.push(Item::Other(message.take("content")));
    }
    let join = message["id"].as_str().map_or(Join::Never, |id| Join::Response(id.into()));
    let is_meta = ["isMeta", "isCompactSummary"].iter().any(|key| line[*key] == Json::Bool(true));
    message.set("timestamp", line.take("timestamp"));
    let mut items = Vec::new();
    message::read(message, &mut items);
    conversation.extend(items.into_iter().map(|item| match item {
        Item::Agent(mut reply) => {
            reply.join = join.clone();
            Item::Agent(reply)
        }
        Item::User(content) if is_meta || is_injected(&content.text) => Item::Context(content),
        other => other,
    }));
}

fn is_injected(text: &str) -> bool {
    // A reminder can also come before the user's own words.
    let has_words = text.starts_with("<system-reminder>") && !text.trim_end().ends_with('>');
    INJECTED.iter().any(|start| text.starts_with(start)) && !has_words
}
