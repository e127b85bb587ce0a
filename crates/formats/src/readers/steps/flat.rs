//! A task and a list of steps, under whatever names the config gives. The steps stay as they are.

use emend_domain::config::Mapping;
use emend_domain::trace::CALLS;
use emend_domain::{Json, Keys, Object, Step, Trace};

use super::typed;
use crate::limits::may_parse;
use crate::readers::blocks::{Call, Conversation, Fields, Item, Return, tools};
use crate::readers::format::{Format, Traces};
use crate::readers::rows::TRACE_IDS;

/// The first three come before the config's `text_key`, as in Potato.
pub const TASKS: &[&str] = &[
    "task_description",
    "task",
    "text",
    "question",
    "instruction",
    "goal",
    "query",
    "prompt",
    "input",
];
pub const THOUGHTS: &[&str] = &["thought", "reasoning", "thinking", "think", "rationale"];
const ACTIONS: &[&str] = &["action", "tool_call", "command", "code"];
pub const RESULTS: &[&str] = &["observation", "result", "tool_result", "tool_output", "output"];
const ANSWERS: &[&str] = &["final_answer", "final_response", "final_output", "answer"];

pub const FORMAT: Format = Format {
    name: "flat",
    recognises: |record, mapping| match &record[mapping.steps_key.as_str()] {
        Json::Array(_) => true,
        Json::String(text) => {
            text.starts_with('[') && may_parse(text) && Json::parse_lenient(text).is_ok()
        }
        _ => record.items().iter().any(|row| is_step(row, mapping)),
    },
    gathers: |row, mapping| {
        is_step(row, mapping).then(|| row[trace_id_key(row, mapping)].text().into())
    },
    read,
};

/// A task alone, or with its answer, and nothing that could be steps under another name.
pub const WITHOUT_STEPS: Format = Format {
    recognises: |record, mapping| {
        let Json::Object(members) = record else {
            return false;
        };
        let Some(task) = task_key(record, mapping) else {
            return false;
        };
        let says_no_steps = members.get(&mapping.steps_key).is_some_and(Fields::is_blank);
        let is_bare = TASKS[..2].contains(&task)
            && members.keys().all(|key| key == task || key == mapping.id_key);
        let has_no_list = members.iter().all(|(_, value)| value.items().is_empty());
        let is_answered = record.has(&mapping.final_answer_key) && !record.has(&mapping.steps_key);
        says_no_steps || (has_no_list && (is_bare || is_answered))
    },
    gathers: |_, _| None,
    ..FORMAT
};

fn is_step(row: &Json, mapping: &Mapping) -> bool {
    row.has(&mapping.step_text_key) && (row.has_any(THOUGHTS) || row.has_any(RESULTS))
}

fn trace_id_key<'a>(row: &Json, mapping: &'a Mapping) -> &'a str {
    // Without a task or a step number beside it, an id is the step's own.
    let is_shared = row.has_any(TASKS) || row.has_any(&["step", "step_index", "step_number"]);
    let own = if is_shared { mapping.id_key.as_str() } else { "" };
    TRACE_IDS.iter().copied().find(|key| row.has(key)).unwrap_or(own)
}

fn task_key<'a>(record: &Json, mapping: &'a Mapping) -> Option<&'a str> {
    let (first, others) = TASKS.split_at(3);
    let keys =
        first.iter().copied().chain(mapping.text_key.as_deref()).chain(others.iter().copied());
    keys.filter(|key| *key != mapping.steps_key).find(|key| !record[*key].is_blank())
}

/// Makes one record of rows that each hold a step, and repeat what belongs to their trace.
fn from_rows(mut rows: Vec<Json>, mapping: &Mapping) -> Json {
    let mut record = Json::from(Object::default());
    let first = rows.first().unwrap_or(&Json::Null);
    let (id_key, task_key) = (trace_id_key(first, mapping), task_key(first, mapping));
    let shared = [(id_key, &*mapping.id_key), (task_key.unwrap_or_default(), TASKS[0])];
    for (column, key) in
        shared.into_iter().chain([(&*mapping.final_answer_key, &*mapping.final_answer_key)])
    {
        let mut values = rows.iter().map(|row| &row[column]).filter(|value| !value.is_blank());
        if let Some(value) = values.next().filter(|first| values.all(|value| value == *first)) {
            record.set(key, value.clone());
            rows.iter_mut().for_each(|row| row.discard(&[column]));
        }
    }
    record.set(&mapping.steps_key, rows);
    record
}

fn read(record: Json, mapping: &Mapping) -> Traces {
    let mut record = match record {
        Json::Array(rows) => from_rows(rows, mapping),
        record => record,
    };
    let task = task_key(&record, mapping).map(|key| record.take(key).into_text());
    let steps = record.take(&mapping.steps_key).decoded().non_blank().unwrap_or_default();
    let steps = steps.into_items();
    let answer_key = ANSWERS.iter().copied().find(|key| record.has(key));
    let answer_key = answer_key.filter(|_| record.get(&mapping.final_answer_key).is_none());
    let answer_key = answer_key.unwrap_or(&mapping.final_answer_key);
    let answer = Some(record.take(answer_key)).filter(|answer| !answer.is_null());

    // Steps that have the field to be edited are what the config describes.
    let is_mapped = steps.iter().any(|step| step.has(&mapping.step_text_key));
    let is_described =
        is_mapped && !(mapping.step_text_key == ACTIONS[0] && typed::has_parts_of_turns(&steps));
    let items = if is_described { Err(steps) } else { typed::items(steps) };
    let mut trace = match items {
        Ok(items) => from_items(task, items, answer),
        Err(steps) => Trace {
            task: task.unwrap_or_default(),
            final_answer: answer,
            ..from_steps(steps, is_mapped, mapping)
        },
    };
    trace.keys.final_answer = answer_key.into();
    if let Some(key) = ["system", "system_prompt"].iter().find(|key| !record.str(key).is_empty()) {
        trace.system = Some(record.take(key).into_text());
    }
    if record["tools"][0].as_object().is_some() {
        trace.tools = tools::read(record.take("tools"));
    }
    if !record.has(&mapping.id_key) {
        trace.id = record.take_text(&TRACE_IDS[..2]);
    }
    trace.metadata.0.extend(record.into_members());
    vec![Ok(trace)]
}

fn from_items(task: Option<String>, mut items: Vec<Item>, answer: Option<Json>) -> Trace {
    let opening = items.iter().take_while(|item| matches!(item, Item::System(_))).count();
    let mut conversation = Conversation::default();
    match (task, items.get(opening)) {
        // The agent saw the message, so that is the task.
        (Some(task), Some(Item::User(asked))) if asked.text != task => {
            conversation.extra.put("task", task);
        }
        (None, _) | (_, Some(Item::User(_))) => {}
        (Some(task), _) => items.insert(opening, Item::User(task.into())),
    }
    conversation.extend(items);
    conversation.answer = answer;
    Trace { is_folded: true, ..conversation.finish() }
}

fn from_steps(mut steps: Vec<Json>, is_mapped: bool, mapping: &Mapping) -> Trace {
    let used = |usual: &[&'static str]| {
        let mut free = usual.iter().copied().filter(|key| *key != mapping.step_text_key);
        free.find(|key| steps.iter().any(|step| step.has(key))).or_else(|| {
            // The same names as a spreadsheet or a prompt capitalises them.
            let mut own = steps.first()?.as_object()?.keys();
            let is_usual = |key: &str| usual.iter().any(|name| name.eq_ignore_ascii_case(key));
            own.find(|key| *key != mapping.step_text_key && is_usual(key))
        })
    };
    let action = if is_mapped { None } else { used(ACTIONS) };
    let keys = Keys {
        thought: used(THOUGHTS).unwrap_or(THOUGHTS[0]).into(),
        action: action.unwrap_or(&mapping.step_text_key).into(),
        result: used(RESULTS).unwrap_or(RESULTS[0]).into(),
        ..Keys::default()
    };
    steps.iter_mut().for_each(|step| normalise_calls(step, &keys));
    Trace { steps: steps.into_iter().map(Step).collect(), keys, ..Trace::default() }
}

/// Gives the calls that a step holds the shape that emend edits.
fn normalise_calls(step: &mut Json, keys: &Keys) {
    let mut calls: Vec<Call> = if let Some(listed) = step.get_mut(CALLS) {
        if listed.items().is_empty() {
            return;
        }
        std::mem::take(listed).into_items().into_iter().map(Call::read).collect()
    } else if !step.has(&keys.action) && step.any(typed::TOOLS).as_str().is_some() {
        vec![typed::take_call(step)]
    } else {
        return;
    };
    if let [only] = calls.as_mut_slice()
        && only.returned.is_none()
        && step.has(&keys.result)
    {
        only.returned = Some(Return::of(step.take(&keys.result)));
    }
    step.set(CALLS, calls.into_iter().map(Json::from).collect::<Vec<_>>());
}
