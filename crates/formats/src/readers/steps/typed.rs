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

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Thought,
    Action,
    Result,
    Answer,
    User,
    System,
}

/// By how the words of a label start, as in `tool_result` or `Agent (Thought)`.
fn part(step: &Json) -> Option<Part> {
    const STARTS: [(Part, &[&str]); 6] = [
        (Part::Thought, &[" thought", " think", " reason", " plan", " replan", " explan"]),
        (Part::Answer, &[" answer", " final"]),
        (
            Part::Result,
            &[
                " observ",
                " result",
                " output",
                " environment",
                " tool response",
                " toolresult",
                " tooloutput",
            ],
        ),
        (Part::Action, &[" action", " call ", " calls", " calling", " functioncall", " tool"]),
        (Part::User, &[" user", " human", " customer", " caller"]),
        (Part::System, &[" system"]),
    ];
    let label = words(step.any(LABELS).as_str()?);
    let named = STARTS.into_iter().find(|(_, starts)| starts.iter().any(|it| label.contains(it)));
    match named.map(|(part, _)| part) {
        // A speaker called Tool is the tool, not the agent that calls it.
        Some(Part::Action) if label == " tool " && !step.has_any(ARGUMENTS) => Some(Part::Result),
        None if step.has("speaker") => Some(Part::Answer),
        part => part,
    }
}

/// In lower case, with a space before and after each word: `ToolCall` is ` tool call `.
fn words(label: &str) -> String {
    let (mut words, mut last) = (String::from(" "), ' ');
    for letter in label.chars().map(|it| if it.is_alphabetic() { it } else { ' ' }) {
        words.extend((last.is_lowercase() && letter.is_uppercase()).then_some(' '));
        words.extend(letter.to_lowercase());
        last = letter;
    }
    words + " "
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
        if is_named && !step.has_any(ARGUMENTS) {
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
    let arguments = step.take_any(ARGUMENTS);
    Call::new(String::new(), step.take_text(TOOLS), arguments)
}
