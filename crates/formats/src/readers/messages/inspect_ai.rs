//! Inspect AI's logs: a JSON log, or one sample out of an `.eval` archive.

use std::collections::HashMap;
use std::sync::Arc;

use emend_domain::config::Mapping;
use emend_domain::limits::TRACE_BYTES;
use emend_domain::{Json, Object, Trace};

use crate::readers::blocks::{Exchange, Extra, Fields, Item, tools};
use crate::readers::format::{Format, Traces};
use crate::readers::wrappers::{Rewrap, wrap};

pub const FORMAT: Format = Format {
    name: "inspect-ai",
    recognises: |record, _| {
        (record.has("eval") && record.has("plan"))
            || ["epoch", "messages", "target"].iter().all(|key| record.has(key))
    },
    gathers: |_, _| None,
    read,
};

fn read(mut log: Json, _: &Mapping) -> Traces {
    if !log.has("eval") {
        return vec![read_sample(log)];
    }
    let samples = log.take_items("samples");
    if samples.is_empty() {
        return vec![Err("this Inspect AI log was written without its samples".into())];
    }
    let eval = take_eval(&mut log);
    let with_eval = |mut sample: Json| {
        sample.set("eval", eval.clone());
        read_sample(sample)
    };
    samples.into_iter().map(with_eval).collect()
}

/// What each sample keeps of the log's header.
fn take_eval(log: &mut Json) -> Extra {
    let mut eval = Extra::default();
    for key in ["task", "task_id", "run_id", "model", "created"] {
        eval.put(key, log.take_at(&["eval", key]));
    }
    eval
}

pub fn rewrapper(mut start: Json) -> Rewrap {
    let eval = take_eval(&mut start);
    Arc::new(move |sample| {
        let mut log = wrap("samples", sample);
        log.set("eval", eval.clone());
        log.set("plan", Object::default());
        log
    })
}

fn read_sample(mut sample: Json) -> Result<Trace, String> {
    // The events repeat the messages, but only they have the tools.
    let mut definitions = Vec::new();
    for mut event in sample.take_items("events") {
        definitions.extend(event.take_items("tools"));
    }
    sample.discard(&["events_data", "timelines"]);
    let attachments = sample.take("attachments").into_members().into_iter().collect();
    let (mut definitions, mut room) = (Json::Array(definitions), TRACE_BYTES);
    resolve(&mut sample, &attachments, &mut room)?;
    resolve(&mut definitions, &attachments, &mut room)?;

    let (mut input, mut output) = (sample.take("input"), sample.take("output"));
    let mut exchange = Exchange::take(&mut sample.take("messages"));
    if exchange.items.is_empty() {
        match input {
            Json::String(task) => exchange.items.push(Item::User(task.into())),
            _ => exchange.add(&mut input),
        }
        exchange.add(&mut output);
    }
    exchange.tools = tools::read(definitions);
    let last_call = exchange.items.iter().rev().find_map(|item| match item {
        Item::Agent(reply) => Some(reply.calls.last()),
        _ => None,
    });
    let submitted = last_call.flatten().filter(|call| call.name.as_deref() == Some("submit"));
    let answer = submitted.map(|call| call.arguments["answer"].clone());

    // A sample's own id repeats in every epoch and every run.
    sample.rename("id", "sample_id");
    let id = sample.take_text(&["uuid"]);
    let mut conversation = exchange.into_conversation(sample);
    (conversation.id, conversation.answer) = (id, answer);
    Ok(conversation.finish())
}

/// Puts long texts and images back where `attachment://` stands for them.
fn resolve(
    value: &mut Json,
    attachments: &HashMap<String, Json>,
    room: &mut usize,
) -> Result<(), String> {
    match value {
        Json::Array(items) => items.iter_mut().try_for_each(|it| resolve(it, attachments, room))?,
        Json::Object(object) => {
            object.0.iter_mut().try_for_each(|(_, it)| resolve(it, attachments, room))?;
        }
        Json::String(text) => {
            let key = text.strip_prefix("attachment://").or(text.strip_prefix("tc://"));
            if let Some(full) = key.and_then(|key| attachments.get(key)?.as_str()) {
                *room = room.checked_sub(full.len()).ok_or_else(|| {
                    format!("its attachments are past the limit of {} MB", TRACE_BYTES >> 20)
                })?;
                *text = full.into();
            }
        }
        _ => {}
    }
    Ok(())
}
