//! Tool calls and their results.

use emend_domain::{Json, Object};

use super::{Content, Extra, Fields, parts};
use crate::limits::may_parse;

/// The keys under which a call may have its arguments.
pub const ARGUMENTS: &[&str] =
    &["arguments", "args", "input", "parameters", "tool_args", "tool_input", "kwargs", "params"];

#[derive(Debug, Default)]
pub struct Call {
    pub id: String,
    /// `None` for an action written as plain text, which is then in `arguments`.
    pub name: Option<String>,
    pub arguments: Json,
    pub returned: Option<Return>,
    pub extra: Extra,
}

/// What came back from a tool. `id` and `name` say which call it answers, where the source does.
#[derive(Debug, Default)]
pub struct Return {
    pub id: String,
    pub name: String,
    pub value: Json,
    pub failed: bool,
    pub attachments: Vec<Json>,
    pub extra: Extra,
}

impl Call {
    /// Arguments that are not a JSON object are kept as the agent wrote them.
    pub fn new(id: String, name: String, arguments: Json) -> Call {
        let arguments = match arguments {
            Json::Object(_) => arguments,
            blank if blank.is_null() || blank.as_str() == Some("") => Object::default().into(),
            Json::String(text) if may_parse(&text) => match Json::parse(&text) {
                Ok(object @ Json::Object(_)) => object,
                _ => text.into(),
            },
            Json::String(_) => arguments,
            other => other.spaced().into(),
        };
        Call { id, name: Some(name), arguments, ..Call::default() }
    }

    pub fn action(text: String) -> Call {
        Call { arguments: text.into(), ..Call::default() }
    }

    /// For a tool that takes free text by design: makes that text the argument `key`.
    pub fn wrap_text(&mut self, key: &str) {
        if self.arguments.as_str().is_some() {
            self.arguments = Object::from([(key, std::mem::take(&mut self.arguments))]).into();
        }
    }

    /// Reads a call as any framework spells it.
    pub fn read(mut call: Json) -> Call {
        const NAMES: &[&str] =
            &["name", "function", "function_name", "tool_name", "toolName", "tool"];
        const IDS: &[&str] = &["call_id", "tool_call_id", "toolCallId", "toolUseId", "id"];
        if call.as_object().is_none() {
            return Call::new(String::new(), String::new(), call);
        }
        let free_text = ["custom", "custom_tool_call"].contains(&call.str("type"));
        call.discard(&["type", "part_kind", "index"]);
        call.lift("function");
        call.lift("custom");
        let (id, name, mut arguments) =
            (call.take_text(IDS), call.take_text(NAMES), call.take_any(ARGUMENTS));
        if free_text && arguments.as_str().is_some() {
            arguments = Object::from([("input", arguments)]).into();
        }
        let result = call.take_any(&["result", "output", "observation", "tool_output"]);
        let returned = (!result.is_null())
            .then(|| Return { failed: Return::says_failed(&mut call), ..Return::of(result) });
        Call { returned, extra: Extra::of(call), ..Call::new(id, name, arguments) }
    }
}

impl From<Call> for Json {
    fn from(mut call: Call) -> Json {
        let (mut fields, mut attachments) = (Object::default(), Vec::new());
        if !call.id.is_empty() {
            fields.insert("id", call.id);
        }
        fields.insert("name", call.name.unwrap_or_default());
        fields.insert("arguments", call.arguments);
        if let Some(returned) = call.returned {
            returned.write(&mut fields, "result", &mut attachments, &mut call.extra);
        }
        close(fields, attachments, call.extra)
    }
}

impl From<Content> for Return {
    fn from(Content { text, attachments, extra }: Content) -> Return {
        Return { value: text.into(), attachments, extra, ..Return::default() }
    }
}

impl Return {
    /// A list of parts becomes text and attachments; other JSON stays what it is.
    pub fn of(value: Json) -> Return {
        if !value.items().is_empty() && value.items().iter().all(parts::is_content) {
            return Content::from(value).into();
        }
        Return { value: if value.is_null() { "".into() } else { value }, ..Return::default() }
    }

    /// Reads a result as any framework spells it: a message, an item or a part.
    pub fn read(mut result: Json) -> Return {
        const IDS: &[&str] = &[
            "tool_call_id",
            "tool_use_id",
            "call_id",
            "source_call_id",
            "toolCallId",
            "toolUseId",
        ];
        const VALUES: &[&str] = &["content", "output", "response", "result", "value", "text"];
        result.discard(&["role", "from", "type", "part_kind"]);
        let ids = result.take_any(IDS).non_blank().unwrap_or_else(|| result.take("tool_call_ids"));
        let id = ids.into_items().into_iter().next().unwrap_or_default().into_text();
        let name = result.take_text(&["name", "tool_name", "toolName", "function"]);
        let failed = Return::says_failed(&mut result);
        let mut value = result.take_any(VALUES);
        if failed && value.is_blank() {
            value =
                result.take_at(&["error", "message"]).non_blank().unwrap_or(result.take("error"));
        }
        let mut returned = Return { id, name, failed, ..Return::of(value) };
        returned.extra.keep(result);
        returned
    }

    /// Takes the flags that only say whether it worked.
    fn says_failed(result: &mut Json) -> bool {
        let mut failed = result["error"].as_bool().is_none() && !result["error"].is_blank();
        for key in ["is_error", "isError", "error", "failed", "status", "outcome"] {
            let flag = match result.str(key) {
                "error" | "failed" | "denied" | "retried" => Some(true),
                "success" | "completed" => Some(false),
                _ => {
                    result[key].as_bool().map(|holds| holds != ["status", "outcome"].contains(&key))
                }
            };
            if let Some(flag) = flag {
                failed |= flag;
                result.take(key);
            }
        }
        failed
    }

    pub(super) fn write(
        self,
        to: &mut Object,
        key: &str,
        attachments: &mut Vec<Json>,
        extra: &mut Extra,
    ) {
        to.insert(key, self.value);
        if self.failed {
            to.insert("failed", true);
        }
        attachments.extend(self.attachments);
        extra.put(key, self.extra);
    }
}

/// Ends a step or a call with the fields that both can have.
pub(super) fn close(mut fields: Object, attachments: Vec<Json>, extra: Extra) -> Json {
    if !attachments.is_empty() {
        fields.insert("attachments", attachments);
    }
    if !extra.is_empty() {
        fields.insert("metadata", extra);
    }
    fields.into()
}
