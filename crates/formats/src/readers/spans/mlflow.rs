//! MLflow traces.

use emend_domain::config::Mapping;
use emend_domain::{Json, Object};

use super::{Kind, Span, otlp, tree};
use crate::limits::may_parse;
use crate::readers::blocks::{Conversation, Exchange, Fields, list, tools};
use crate::readers::format::{Format, Traces};

pub const FORMAT: Format = Format {
    name: "mlflow",
    recognises: |record, _| {
        [record, &record["data"]].iter().any(|it| it["spans"].items().iter().any(is_span))
    },
    gathers: |record, _| otlp::trace_id(record).filter(|_| is_span(record)),
    read,
};

fn is_span(span: &Json) -> bool {
    let attributes = &span["attributes"];
    attributes.has_any(&["mlflow.spanType", "mlflow.traceRequestId"])
        || attributes.items().iter().any(|it| it.str("key") == "mlflow.spanType")
}

fn read(mut record: Json, _: &Mapping) -> Traces {
    record.lift("data");
    record.lift("info");
    let spans = list(&mut record, &["spans"]);
    let mut conversation = Conversation::default();
    let id = record.take_any(&["trace_id", "request_id"]).non_blank().map(Fields::into_text);
    conversation.id = id.or_else(|| otlp::trace_id(spans.first()?)).unwrap_or_default();
    record.discard(&["request", "response", "request_preview", "response_preview"]);
    conversation.extra.keep(record);
    vec![tree::read(spans.into_iter().map(read_span).collect(), conversation)]
}

fn read_span(mut record: Json) -> Span {
    let mut attributes = otlp::members(record.take("attributes"));
    // As MLflow stores them, all attributes are JSON text.
    let is_quoted = |value: &Json| value.as_str().is_some_and(|text| text.starts_with('"'));
    let own = ["mlflow.spanType", "mlflow.traceRequestId"];
    if attributes.iter().any(|(key, value)| own.contains(&key.as_str()) && is_quoted(value)) {
        for (_, value) in &mut attributes {
            if may_parse(&value.text())
                && let Ok(decoded) = Json::parse_lenient(&value.text())
            {
                *value = decoded;
            }
        }
    }
    let (mut span, _) = otlp::take_span(&mut record);
    let mut attributes = Json::Object(Object(attributes));
    span.input = attributes.take("mlflow.spanInputs");
    span.output = attributes.take("mlflow.spanOutputs");
    span.tools = tools::read(attributes.take("mlflow.chat.tools"));
    // `LLM` also labels ordinary functions.
    span.kind = match attributes.take("mlflow.spanType").as_str() {
        Some("CHAT_MODEL") => Kind::Model,
        Some("LLM") if Exchange::is_in(&span.input) || Exchange::is_in(&span.output) => Kind::Model,
        Some("TOOL") => Kind::Tool,
        _ => Kind::Other,
    };
    span.call_id = attributes.take_text(&["tool_call_id"]);
    attributes.discard(&[
        "mlflow.traceRequestId",
        "mlflow.spanFunctionName",
        "mlflow.chat.messages",
        "tools",
    ]);
    span.extra.keep(attributes);
    span
}
