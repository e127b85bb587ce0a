//! LangSmith runs.

use std::collections::HashMap;

use emend_domain::Json;
use emend_domain::config::Mapping;

use super::{Kind, Span, take_time, tree};
use crate::readers::blocks::{Conversation, Extra, Fields, tools};
use crate::readers::format::{Format, Traces};

pub const FORMAT: Format = Format {
    name: "langchain",
    recognises: |_, _| false,
    gathers: |run, _| {
        (run.has("id") && run.has_any(&["run_type", "dotted_order"])).then(|| trace_id(run))
    },
    read,
};

fn trace_id(run: &Json) -> String {
    // `dotted_order` lists the run's ancestors from the root, each as its time, `Z` and its id.
    let root = run.str("dotted_order").split('.').next().and_then(|root| root.split_once('Z'));
    match root.filter(|_| !run.has("trace_id")) {
        Some((_, id)) => id.into(),
        None => run.any(&["trace_id", "parent_run_id", "id"]).text().into(),
    }
}

fn read(runs: Json, _: &Mapping) -> Traces {
    let mut conversation = Conversation::default();
    conversation.id = trace_id(&runs[0]);
    // A run may be sent in two halves, at its start and at its end.
    let (mut merged, mut places) = (Vec::<Extra>::new(), HashMap::new());
    let mut waiting = runs.into_items();
    waiting.reverse();
    while let Some(mut run) = waiting.pop() {
        waiting.extend(run.take_items("child_runs").into_iter().rev());
        let place = *places.entry(run["id"].text().into_owned()).or_insert(merged.len());
        merged.resize_with(places.len(), Extra::default);
        merged[place].keep(run);
    }
    let mut runs: Vec<Json> = merged.into_iter().map(Json::from).collect();
    runs.sort_by(|a, b| a.str("dotted_order").cmp(b.str("dotted_order")));
    vec![tree::read(runs.into_iter().map(read_span).collect(), conversation)]
}

fn read_span(mut run: Json) -> Span {
    let mut span = Span {
        id: run.take_text(&["id"]),
        parent: run.take_text(&["parent_run_id"]),
        name: run.take_text(&["name"]),
        kind: match run.str("run_type") {
            "llm" => Kind::Model,
            "tool" => Kind::Tool,
            _ => Kind::Other,
        },
        time: take_time(&mut run),
        input: run.take("inputs").decoded(),
        output: run.take("outputs").decoded(),
        tools: tools::read(run.take_at(&["extra", "invocation_params", "tools"])),
        call_id: run.take_at(&["extra", "tool_call_id"]).into_text(),
        error: run.take("error").non_blank().map(Fields::into_text),
        ..Span::default()
    };
    if span.kind == Kind::Tool {
        for (value, wrapper) in [(&mut span.input, "input"), (&mut span.output, "output")] {
            if value.as_object().is_some_and(|only| only.keys().eq([wrapper])) {
                *value = value.take(wrapper);
            }
        }
    }
    if span.parent.is_empty() {
        span.extra.keep(run.take_at(&["extra", "metadata"]));
    }
    for key in ["tags", "feedback_stats", "total_tokens", "total_cost"] {
        span.extra.put(key, run.take(key));
    }
    span
}
