//! One message, in any dialect. Wrappers and spans hold whichever their framework used, so there
//! is one reader for all of them.

use std::collections::HashSet;

use emend_domain::{Json, Object};

use super::{Call, Content, Extra, Fields, Item, Join, Reply, Return, parts};
use crate::readers::text::hermes;

const BODIES: &[&str] = &["content", "parts", "value", "text", "contents"];
/// The roles of a message whose text is a call.
const CALL_ROLES: &[&str] = &["function_call", "tool_call"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    System,
    User,
    Agent,
    Tool,
}

fn role(name: &str) -> Option<Role> {
    let name = name.trim().to_ascii_lowercase();
    Some(match name.trim_end_matches("chunk").trim_end_matches("message") {
        "system" | "developer" => Role::System,
        "user" | "human" => Role::User,
        "assistant" | "ai" | "gpt" | "model" | "agent" | "bot" | "chatbot" => Role::Agent,
        name if CALL_ROLES.contains(&name) => Role::Agent,
        "tool" | "function" | "observation" | "ipython" | "environment" => Role::Tool,
        "function_response" | "function_result" | "tool_response" | "tool_result" => Role::Tool,
        _ => return None,
    })
}

pub fn is_message(value: &Json) -> bool {
    let has_body = || {
        BODIES.iter().chain(&["tool_calls", "function_call"]).any(|key| value.get(key).is_some())
    };
    (value["role"].as_str().is_some() && has_body())
        || (value["from"].as_str().is_some() && value.get("value").is_some())
        || is_langchain(value)
        || is_pydantic(value)
        || is_responses_item(value)
}

/// The key that holds the words of a message, unless it is a call or a result.
pub fn words_key(message: &Json) -> Option<&'static str> {
    let name = message.any(&["role", "from"]).as_str()?;
    let is_spoken = role(name) != Some(Role::Tool) && !CALL_ROLES.contains(&name);
    ["content", "value"].into_iter().find(|key| is_spoken && message.has(key))
}

/// Whether `body` is made of parts, and not just JSON that someone said.
pub fn holds_parts(body: &Json) -> bool {
    parts::is_known(body) || body.items().iter().any(parts::is_known)
}

pub fn is_langchain(value: &Json) -> bool {
    let class = value["id"].items().last().and_then(Json::as_str).unwrap_or_default();
    let has_content = value.get("content").or(value["data"].get("content")).is_some();
    (value.has("lc") && class.contains("Message"))
        || (has_content && !value.has("role") && role(value.str("type")).is_some())
}

pub fn is_pydantic(value: &Json) -> bool {
    ["request", "response"].contains(&value.str("kind")) && value.has("parts")
}

/// An item of OpenAI's Responses API other than a message.
pub fn is_responses_item(value: &Json) -> bool {
    let kind = value.str("type");
    let is_call = kind.ends_with("_call") || kind.ends_with("_call_output");
    (is_call && value.has_any(&["call_id", "status", "action"]))
        || (kind == "reasoning" && value.has_any(&["summary", "encrypted_content"]))
}

/// Adds what `message` holds to `items`.
pub fn read(mut message: Json, items: &mut Vec<Item>) {
    if is_responses_item(&message) {
        return read_responses_item(message, items);
    }
    if is_pydantic(&message) {
        return read_pydantic(message, items);
    }
    if is_langchain(&message) {
        message = unwrap_langchain(message);
    }
    lift_provider_fields(&mut message);
    let name = message.any(&["role", "from"]).text().into_owned();
    let role = role(&name);
    if role.is_some() {
        message.discard(&["role", "from"]);
    }
    match role.unwrap_or(Role::User) {
        Role::Tool if !message.has("parts") => items.extend(read_results(message)),
        Role::Agent if CALL_ROLES.contains(&name.as_str()) && !message.has("tool_calls") => {
            let calls = hermes::calls(&message.take_text(BODIES));
            items.push(Item::Agent(Reply { calls, join: Join::Adjacent, ..Reply::default() }));
        }
        Role::Agent => read_reply(message, items),
        role => read_prompt(role, message, items),
    }
}

/// A tool's message is one result, or holds several as parts.
fn read_results(mut message: Json) -> Vec<Item> {
    let parts = message["content"].items();
    if parts.is_empty() || !parts.iter().all(|part| part.has_any(&["toolCallId", "tool_use_id"])) {
        return vec![Item::Return(Return::read(message))];
    }
    message.take_items("content").into_iter().map(Return::read).map(Item::Return).collect()
}

fn read_prompt(role: Role, mut message: Json, items: &mut Vec<Item>) {
    let (mut said, before) = (Reply::default(), items.len());
    for part in message.take_any(BODIES).into_items() {
        items.extend(parts::read(part, &mut said).map(Item::Return));
    }
    let mut content = said.content;
    if content.is_empty() && items.len() > before {
        return;
    }
    message.discard(&["type"]);
    if role == Role::Tool {
        message.set("content", content.text);
        let attachments = content.attachments;
        return items.push(Item::Return(Return { attachments, ..Return::read(message) }));
    }
    content.extra.keep(message);
    items.push(if role == Role::System { Item::System(content) } else { Item::User(content) });
}

fn read_reply(mut message: Json, items: &mut Vec<Item>) {
    // The Responses API gives the text of a turn as an item of its own.
    let join = if message.take("type").as_str() == Some("message") && !message.has("model") {
        Join::Adjacent
    } else {
        Join::Never
    };
    let mut reply = Reply { join, ..Reply::default() };
    let mut body = message.take_any(BODIES).into_items();
    body.extend(message.take_items("thinking_blocks"));
    body.extend(message.take_items("refusal"));
    for part in body {
        // A tool that the provider ran: its result ends a turn in the middle of the message.
        if let Some(returned) = parts::read(part, &mut reply) {
            items.extend([Item::Agent(std::mem::take(&mut reply)), Item::Return(returned)]);
        }
    }
    let reasoning = message.take_any(&["reasoning_content", "reasoning", "thinking"]);
    if reply.reasoning.is_empty() {
        reply.reasoning = Content::from(reasoning).text;
    }

    let listed: Vec<Call> = ["tool_calls", "invalid_tool_calls", "function_call"]
        .iter()
        .flat_map(|key| message.take(key).non_blank().unwrap_or_default().decoded().into_items())
        .map(Call::read)
        .collect();
    // LangChain lists a call again beside the provider's own block for it.
    if !listed.is_empty() {
        let ids: HashSet<&str> = listed.iter().map(|call| &*call.id).collect();
        reply.calls.retain(|call| !call.id.is_empty() && !ids.contains(&*call.id));
    }
    reply.calls.extend(listed);
    reply.content.extra.keep(message);
    items.push(Item::Agent(reply));
}

fn unwrap_langchain(mut message: Json) -> Json {
    if message.has("lc") {
        let class = message.take_items("id").pop().unwrap_or_default();
        message = message.take("kwargs");
        message.set("type", class);
    }
    message.lift("data");
    message.rename("type", "role");
    message.discard(&["example", "tool_call_chunks"]);
    message
}

/// LangChain keeps the provider's own spelling of the calls under `additional_kwargs`.
fn lift_provider_fields(message: &mut Json) {
    let has_calls = !message["tool_calls"].is_blank() || !message["invalid_tool_calls"].is_blank();
    if let Some(provider) = message.get_mut("additional_kwargs").filter(|_| has_calls) {
        provider.discard(&["tool_calls", "function_call"]);
    }
    message.lift("additional_kwargs");
}

fn read_responses_item(mut item: Json, items: &mut Vec<Item>) {
    let kind = item.str("type").to_owned();
    if item.str("status") == "completed" {
        item.take("status");
    }
    items.push(match kind.as_str() {
        "reasoning" => Item::Agent(Reply { join: Join::Adjacent, ..item.into() }),
        _ if kind.ends_with("_output") => Item::Return(Return::read(item)),
        _ if item.has("name") => Item::Agent(Call::read(item).into()),
        // A built-in tool, named by the item's type.
        _ => {
            item.set("name", kind.trim_end_matches("_call"));
            for key in ["action", "operation"] {
                item.rename(key, "arguments");
            }
            for key in ["code", "queries"] {
                if item.has(key) && !item.has("arguments") {
                    let value = item.take(key);
                    item.set("arguments", Object::from([(key, value)]));
                }
            }
            for key in ["results", "outputs"] {
                item.rename(key, "result");
            }
            Item::Agent(Call::read(item).into())
        }
    });
}

fn read_pydantic(mut message: Json, items: &mut Vec<Item>) {
    if message.take("kind").as_str() == Some("response") {
        return read_reply(message, items);
    }
    // Every request repeats the instructions.
    let instructions = message.take("instructions");
    if items.is_empty() && !instructions.is_blank() {
        items.push(Item::System(instructions.into()));
    }
    for mut part in message.take_items("parts") {
        match part.str("part_kind") {
            "system-prompt" | "user-prompt" => {
                let system = part.take("part_kind").as_str() == Some("system-prompt");
                read_prompt(if system { Role::System } else { Role::User }, part, items);
            }
            "tool-return" => items.push(Item::Return(Return::read(part))),
            "retry-prompt" if part.has("tool_name") => {
                items.push(Item::Return(Return { failed: true, ..Return::read(part) }));
            }
            "retry-prompt" | "retry-feedback" => {
                let text = part.take_text(&["content"]);
                items.push(Item::User(Content { extra: Extra::of(part), ..text.into() }));
            }
            _ => items.push(Item::Other(part)),
        }
    }
}
