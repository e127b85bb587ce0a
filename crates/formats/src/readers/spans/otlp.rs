//! OpenTelemetry's encodings of a span: OTLP JSON, and the bare forms that exporters write.

use std::collections::HashMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use emend_domain::{Json, Object};

use super::{Span, take_time};
use crate::limits::may_parse;
use crate::readers::blocks::Fields;
use crate::readers::wrappers::wrap;

const RESOURCES: &[&str] = &["resourceSpans", "resource_spans", "batches"];
const SCOPES: &[&str] = &["scopeSpans", "scope_spans", "instrumentationLibrarySpans"];
const TRACE_IDS: &[&str] = &["traceId", "trace_id", "context.trace_id"];
const SPAN_IDS: &[&str] = &["spanId", "span_id", "context.span_id"];
/// Dots beyond this many stay in the key.
const DEEPEST: usize = 16;

pub fn is_batch(record: &Json) -> bool {
    record.any(RESOURCES).items().iter().any(|resource| resource.has_any(SCOPES))
}

pub fn spans(mut batch: Json) -> impl Iterator<Item = Json> {
    let resources = batch.take_any(RESOURCES).into_items().into_iter();
    let scopes = resources.flat_map(|mut resource| resource.take_any(SCOPES).into_items());
    scopes.flat_map(|mut scope| scope.take_items("spans"))
}

/// If `key` is the list of a batch, a resource or a scope: what makes a batch of one of its items.
pub fn rewrapper(holder: &Json, key: &str) -> Option<fn(Json) -> Json> {
    if RESOURCES.contains(&key) && (is_batch(holder) || holder[key].is_blank()) {
        Some(|resource| wrap(RESOURCES[0], resource))
    } else if SCOPES.contains(&key) {
        Some(|scope| wrap(RESOURCES[0], wrap(SCOPES[0], scope)))
    } else if key == "spans" && holder.has("scope") {
        Some(|span| span)
    } else {
        None
    }
}

/// The id of the trace, in hex, if this is a span.
pub fn trace_id(span: &Json) -> Option<String> {
    let ids = [span, &span["context"]].into_iter().find(|ids| ids.has_any(SPAN_IDS))?;
    let id = ids.any(TRACE_IDS).as_str().filter(|_| span.has("name") || span.has("attributes"))?;
    // Protobuf's own JSON mapping writes the 16 bytes in base64.
    let bytes = STANDARD.decode(id).ok().filter(|bytes| bytes.len() == 16);
    Some(bytes.map_or_else(|| id.trim_start_matches("0x").into(), hex::encode))
}

/// Takes what every span has, and its attributes as a tree.
pub(super) fn take_span(record: &mut Json) -> (Span, Json) {
    record.lift("context");
    let mut status = record.take("status");
    let code = status.any(&["code", "status_code"]).text() + record["status_code"].text();
    let failed = code == "2" || code.contains("ERROR");
    let cause = status.take_text(&["message", "description"]) + record.str("status_message");
    let mut attributes = members(record.take("attributes"));
    // A table has a column for each attribute.
    if let Json::Object(columns) = record {
        let own = columns.0.extract_if(.., |(key, _)| key.starts_with("attributes."));
        attributes.extend(own.map(|(key, value)| (key["attributes.".len()..].to_owned(), value)));
    }
    let span = Span {
        id: record.take_text(SPAN_IDS),
        parent: record.take_text(&["parentSpanId", "parent_span_id", "parent_id", "parentId"]),
        name: record.take_text(&["name"]),
        time: take_time(record),
        error: failed.then_some(cause),
        ..Span::default()
    };
    (span, nest(attributes))
}

/// Attributes as a map, or as OTLP's list of `{key, value}`.
pub(super) fn members(attributes: Json) -> Vec<(String, Json)> {
    match attributes {
        Json::Array(list) => {
            let member = |mut it: Json| (it.take_text(&["key"]), any_value(it.take("value")));
            list.into_iter().map(member).collect()
        }
        map => map.decoded().into_members(),
    }
}

fn any_value(value: Json) -> Json {
    let Json::Object(mut typed) = value else {
        return value;
    };
    let Some((kind, mut value)) = typed.0.pop() else {
        return Json::Null;
    };
    match kind.as_str() {
        "arrayValue" | "array_value" => {
            Json::Array(value.take_items("values").into_iter().map(any_value).collect())
        }
        "kvlistValue" | "kvlist_value" => Object(members(value.take_items("values").into())).into(),
        "intValue" | "int_value" if may_parse(&value.text()) => {
            Json::parse(&value.text()).unwrap_or(value)
        }
        _ => value,
    }
}

/// Turns keys like `a.0.b` back into objects and arrays.
pub(super) fn nest(members: Vec<(String, Json)>) -> Json {
    nest_to(DEEPEST, members)
}

fn nest_to(depth: usize, members: Vec<(String, Json)>) -> Json {
    let mut groups = Vec::<(String, Json, Vec<(String, Json)>)>::new();
    let mut places = HashMap::new();
    for (key, value) in members.into_iter().filter(|(_, value)| !value.is_null()) {
        let (head, rest) = key.split_once('.').filter(|_| depth > 0).unwrap_or((&key, ""));
        let place = *places.entry(head.to_owned()).or_insert_with(|| {
            groups.push((head.into(), Json::Null, Vec::new()));
            groups.len() - 1
        });
        match rest {
            "" => groups[place].1 = value,
            _ => groups[place].2.push((rest.into(), value)),
        }
    }
    let nested = groups.into_iter().map(|(key, own, mut below)| {
        if below.is_empty() {
            return (key, own);
        }
        below.push(("_".into(), own));
        (key, nest_to(depth - 1, below))
    });
    let mut nested: Vec<_> = nested.collect();
    if nested.is_empty() || nested.iter().any(|(key, _)| key.parse::<usize>().is_err()) {
        return Object(nested).into();
    }
    nested.sort_by_key(|(key, _)| key.parse::<usize>().ok());
    Json::Array(nested.into_iter().map(|(_, value)| value).collect())
}

/// The attributes that nothing was taken from, without the branches that are now empty.
pub(super) fn leftovers(tree: Json) -> Json {
    let Json::Object(members) = tree else {
        return tree;
    };
    let pruned = members.0.into_iter().map(|(key, value)| (key, leftovers(value)));
    pruned.filter(|(_, value)| !value.is_blank()).collect::<Object>().into()
}
