//! The parts of a message's content, in every dialect.

use emend_domain::{Json, Object};

use super::item::add_paragraph;
use super::{Call, Fields, Reply, Return, attachment};

const TEXTS: &[&str] =
    &["text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal"];
const CALLS: &[&str] = &[
    "tool_use",
    "server_tool_use",
    "mcp_tool_use",
    "tool_call",
    "tool-call",
    "builtin-tool-call",
    "invalid_tool_call",
    "server_tool_call",
    "function_call",
];
const RETURNS: &[&str] =
    &["tool_result", "tool-result", "tool_call_response", "tool-return", "function_result"];
/// Gemini and Bedrock name a part by its only key.
const CALL_KEYS: &[&str] = &["functionCall", "function_call", "toolUse"];
const RETURN_KEYS: &[&str] = &["functionResponse", "function_response", "toolResult"];
const CODE_KEYS: &[&str] = &["executableCode", "executable_code"];
const CODE_RESULT_KEYS: &[&str] = &["codeExecutionResult", "code_execution_result"];
const REDACTED: &str = "redacted_thinking";

fn kind(part: &Json) -> &str {
    part.any(&["type", "part_kind", "kind"]).as_str().unwrap_or_default()
}

/// Whether this is text or media, as opposed to data that a tool returned.
pub fn is_content(part: &Json) -> bool {
    let only_text = || part.as_object().is_some_and(|part| part.keys().eq(["text"]));
    match kind(part) {
        "" => only_text() || attachment::is_untyped(part),
        "image" | "audio" | "document" => {
            part.has_any(&["source", "data", "base64", "image", "image_urls", "audio", "document"])
        }
        "image_url" | "input_image" | "input_file" | "image-url" | "binary" => true,
        kind => TEXTS.contains(&kind) && part.any(&["text", "content"]).as_str().is_some(),
    }
}

/// Whether this is a part of a message in some dialect, and not data that was said.
pub fn is_known(part: &Json) -> bool {
    is_content(part)
        || is_return(part)
        || is_reasoning(part)
        || CALLS.contains(&kind(part))
        || kind(part) == REDACTED
        || [CALL_KEYS, CODE_KEYS, CODE_RESULT_KEYS].iter().any(|keys| part.has_any(keys))
}

fn is_reasoning(part: &Json) -> bool {
    ["thinking", "reasoning"].contains(&kind(part)) || part["thought"] == Json::Bool(true)
}

fn is_return(part: &Json) -> bool {
    RETURNS.iter().any(|name| kind(part).ends_with(name)) || part.has_any(RETURN_KEYS)
}

/// Adds a part to `reply`, unless it is a tool's result, which is returned.
pub fn read(mut part: Json, reply: &mut Reply) -> Option<Return> {
    if part.as_object().is_none() {
        add_paragraph(&mut reply.content.text, part.into_text());
        return None;
    }
    let kind = kind(&part).to_owned();
    let kind = kind.as_str();
    if CALLS.contains(&kind) {
        reply.calls.push(Call::read(part));
        return None;
    }
    if is_return(&part) {
        RETURN_KEYS.iter().for_each(|key| part.lift(key));
        part.rename("id", "call_id");
        return Some(Return::read(part));
    }

    if part.has_any(CALL_KEYS) {
        reply.calls.push(Call::read(part.take_any(CALL_KEYS)));
    } else if part.has_any(CODE_KEYS) {
        let code = part.take_any(CODE_KEYS);
        reply.calls.push(Call::new(String::new(), "code_execution".into(), code));
    } else if part.has_any(CODE_RESULT_KEYS) {
        return Some(Return::read(part.take_any(CODE_RESULT_KEYS)));
    } else if is_reasoning(&part) {
        read_reasoning(&mut part, reply);
    } else if kind == REDACTED {
        part = Object::from([(kind, part.take("data"))]).into();
    } else if TEXTS.contains(&kind) || (kind.is_empty() && part.has("text")) {
        add_paragraph(&mut reply.content.text, part.take_text(&["text", "content", "refusal"]));
    } else if part.has("image_urls") {
        let urls = part.take_items("image_urls");
        reply.content.attachments.extend(urls.into_iter().map(attachment::image));
    } else if !kind.is_empty() || attachment::is_untyped(&part) {
        reply.content.attachments.push(attachment::read(part));
        return None;
    } else if !part.is_blank() && !part.has_any(&["thoughtSignature", "thought_signature"]) {
        // Structured content, such as an answer that follows a schema.
        add_paragraph(&mut reply.content.text, part.into_text());
        return None;
    }
    part.discard(&["type", "part_kind", "thought", "cache_control", "cache_prompt"]);
    reply.content.extra.keep(part);
    None
}

/// Takes the readable reasoning, or else its summary.
fn read_reasoning(part: &mut Json, reply: &mut Reply) {
    // Inspect AI keeps the cipher text where the words would be.
    if part["redacted"] == Json::Bool(true) {
        part.rename("reasoning", "encrypted_content");
    }
    let keys = ["thinking", "reasoning", "text", "content", "summary"];
    if let Some(key) = keys.into_iter().find(|key| !part[*key].is_blank()) {
        reply.think(Reply::from(part.take(key)).content.text);
    }
}
