//! Steps that are each one part of a turn: `{type, content}`, Potato's `{step_type, content}` and
//! `{speaker, text}`, or messages.

use emend_domain::Json;

use crate::readers::blocks::message::is_message;
use crate::readers::blocks::{
    ARGUMENTS, Call, Content, Exchange, Extra, Fields, Item, Join, Reply, Return,
};

const LABELS: &[&str] = &["step_type", "type", "kind", "speaker"];
const BODIES: &[&str] = &[
    "content",
    "text",
    "message",
    "thought",
    "output",
    "result",
    "observation",
    "answer",
    "action",
];
pub const TOOLS: &[&str] = &["tool", "tool_name"];
/// The other names for arguments may also hold settings, or an echo beside a result.
const SURE_ARGUMENTS: &[&str] = &["args", "arguments", "input"];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Thought,
    Action,
    Result,
    Answer,
    User,
    System,
}

/// By the words in a label, such as `tool_result` or `Agent (Thought)`.
fn part(step: &Json) -> Option<Part> {
    const WORDS: [(Part, &[&str]); 6] = [
        (Part::Thought, &["thought", "think", "reason", "plan"]),
        (Part::Answer, &["answer", "final"]),
        (Part::Result, &["observ", "result", "output", "environment", "tool_response"]),
        (Part::Action, &["action", "call", "tool"]),
        (Part::User, &["user", "human", "customer"]),
        (Part::System, &["system"]),
    ];
    let label = step.any(LABELS).as_str()?.to_lowercase();
    // These hold one of the words by chance.
    let label = label.replace("caller", "user").replace("transaction", "");
    let named = WORDS.into_iter().find(|(_, words)| words.iter().any(|word| label.contains(word)));
    let is_call =
        || step.has_any(SURE_ARGUMENTS) || (step.has_any(ARGUMENTS) && !step.has_any(BODIES));
    match named.map(|(part, _)| part) {
        // A speaker called Tool is the tool, not the agent that calls it.
        Some(Part::Action) if label == "tool" && !is_call() => Some(Part::Result),
        None if step.has("speaker") => Some(Part::Answer),
        part => part,
    }
}

/// Whether a thought or a result is a step of its own, apart from its action.
pub fn has_parts_of_turns(steps: &[Json]) -> bool {
    steps
        .iter()
        .any(|step| matches!(part(step), Some(Part::Thought | Part::Result)) && !step.has("action"))
}

/// Hands the steps back if they are not such parts.
pub fn items(steps: Vec<Json>) -> Result<Vec<Item>, Vec<Json>> {
    if !steps.is_empty() && steps.iter().all(is_message) {
        return Ok(Exchange::take(&mut steps.into()).items);
    }
    let known = steps.iter().filter_map(part).count();
    if known * 2 <= steps.len() || !steps.iter().all(|step| step.has_any(LABELS)) {
        return Err(steps);
    }
    Ok(steps.into_iter().map(item).collect())
}

fn item(mut step: Json) -> Item {
    let part = part(&step);
    if part.is_some() && (part != Some(Part::Answer) || !step.has("speaker")) {
        step.take_any(LABELS);
    }
    if part == Some(Part::Result) {
        step.rename("tool", "name");
        step.rename("observation", "content");
        return Item::Return(Return::read(step));
    }
    if part == Some(Part::Action) {
        let is_named = step.has_any(TOOLS) || step.has_any(&["name", "function"]);
        let rivals = if step["content"].as_object().is_some() { SURE_ARGUMENTS } else { ARGUMENTS };
        if is_named && !step.has_any(rivals) {
            step.rename("content", "input");
        }
        let call = if is_named {
            Call::read(step)
        } else {
            Call { arguments: step.take_any(BODIES), extra: Extra::of(step), ..Call::default() }
        };
        return Item::Agent(call.into());
    }
    let text = step.take_text(BODIES);
    let mut content = Content { extra: Extra::of(step), ..text.into() };
    match part {
        Some(Part::User) => Item::User(content),
        Some(Part::System) => Item::System(content),
        Some(Part::Thought) => {
            let reasoning = std::mem::take(&mut content.text);
            Item::Agent(Reply { reasoning, content, join: Join::Adjacent, ..Reply::default() })
        }
        _ => Item::Agent(Reply { content, join: Join::Adjacent, ..Reply::default() }),
    }
}

/// Takes the call out of a step like `{tool, args, …}`.
pub fn take_call(step: &mut Json) -> Call {
    // A step's `input` may be its own, and not the tool's.
    let first = &["args", "arguments", "tool_input", "tool_args"];
    let arguments = step.take_any(&[first, ARGUMENTS].concat());
    Call::new(String::new(), step.take_text(TOOLS), arguments)
}
