//! Results of τ-bench and τ²-bench.

use std::collections::HashMap;
use std::sync::Arc;

use emend_domain::config::Mapping;
use emend_domain::{Json, Trace};

use crate::readers::blocks::{Exchange, Fields, Item, tools};
use crate::readers::format::{Format, Traces};
use crate::readers::wrappers::{Rewrap, wrap};

pub const FORMAT: Format = Format {
    name: "tau-bench",
    recognises: |record, _| {
        let is_simulation = record.has("messages") && record.has("termination_reason");
        (record.has("simulations") && record.has("info"))
            || (record.has("task_id") && (record.has("traj") || is_simulation))
    },
    gathers: |_, _| None,
    read,
};

fn read(mut record: Json, _: &Mapping) -> Traces {
    if !record.has("simulations") {
        let policy = record.take("policy");
        return vec![Ok(read_run(record, policy, Json::Null))];
    }
    let policy = record.take_at(&["info", "environment_info", "policy"]);
    let tools = match record.take_at(&["info", "environment_info", "tool_defs"]) {
        Json::Object(by_name) => Json::Array(by_name.0.into_iter().map(|(_, tool)| tool).collect()),
        list => list,
    };
    let tasks = take_tasks(&mut record);
    let simulations = record.take_items("simulations").into_iter();
    simulations
        .map(|mut run| {
            run.set("task", tasks.get(&*run["task_id"].text()).cloned().unwrap_or_default());
            run.set("info", record["info"].clone());
            let policy = run.take("policy").non_blank().unwrap_or_else(|| policy.clone());
            Ok(read_run(run, policy, tools.clone()))
        })
        .collect()
}

/// By their ids.
fn take_tasks(results: &mut Json) -> HashMap<String, Json> {
    results.take_items("tasks").into_iter().map(|task| (task["id"].text().into(), task)).collect()
}

/// `None` unless the tasks come before the simulations, as τ²-bench writes them.
pub fn rewrapper(mut start: Json) -> Option<Rewrap> {
    start.get("tasks")?;
    let (tasks, info) = (take_tasks(&mut start), start.take("info"));
    Some(Arc::new(move |run| {
        let task = Vec::from_iter(tasks.get(&*run["task_id"].text()).cloned());
        let mut results = wrap("simulations", run);
        results.set("tasks", task);
        results.set("info", info.clone());
        results
    }))
}

fn read_run(mut run: Json, policy: Json, tools: Json) -> Trace {
    let mut exchange =
        Exchange { items: vec![Item::System(policy.into())], tools: tools::read(tools) };
    for mut message in run.take_any(&["traj", "messages"]).into_items() {
        let batch = message.take_items("tool_messages");
        for message in if batch.is_empty() { vec![message] } else { batch } {
            add_message(message, &mut exchange);
        }
    }
    exchange.into_conversation(run).finish()
}

fn add_message(mut message: Json, exchange: &mut Exchange) {
    message.discard(&["raw_data", "turn_idx"]);
    // The simulated user has tools too, and the agent sees neither the calls nor the results.
    let user_calls = message.str("role") == "user" && !message["tool_calls"].is_blank();
    if user_calls || message.str("requestor") == "user" {
        return exchange.items.push(Item::Other(message));
    }
    if message.str("role") == "tool" {
        message.rename("id", "tool_call_id");
    }
    message.discard(&["requestor"]);
    if let Some(Json::Array(calls)) = message.get_mut("tool_calls") {
        calls.iter_mut().for_each(|call| call.discard(&["requestor"]));
    }
    exchange.add(&mut message);
}
