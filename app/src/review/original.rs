//! The original trace, to read a correction against.

use std::collections::BTreeSet;

use emend_domain::api::review::Submitted;
use emend_domain::trace::CALLS;
use emend_domain::{Json, Step, Trace};
use leptos::prelude::*;

use crate::ui::{humanize, step_name};

/// Past this many steps, only the corrected ones are drawn until the reader asks for the rest.
const FIRST_STEPS: usize = 50;
const CLIP_BYTES: usize = 1500;

pub fn original(trace: Trace, submissions: &[Submitted]) -> AnyView {
    let corrections = || submissions.iter().map(|submitted| &submitted.correction);
    let edited = corrections().flat_map(|correction| &correction.edits).map(|edit| edit.step_index);
    let changed = corrections()
        .flat_map(|correction| &correction.changes)
        .map(|change| Some(change.step_index));
    let corrected: BTreeSet<_> = edited.chain(changed).collect();
    let (count, whole) = (trace.steps.len(), RwSignal::new(trace.steps.len() <= FIRST_STEPS));
    let entries = move || {
        let aside =
            |title: &str, text: &str| entry(humanize(title), false, vec![clipped(text.into())]);
        let mut entries =
            Vec::from_iter(trace.system.as_ref().map(|text| aside("system prompt", text)));
        let (mut turns, ending) =
            (trace.user_turns.iter().filter(|turn| !turn.is_task).peekable(), trace.ending());
        for (at, step) in trace.steps.iter().chain([&ending]).enumerate() {
            let index = (at < count).then_some(at);
            let shown = whole.get()
                || index.is_none_or(|at| at < FIRST_STEPS)
                || corrected.contains(&index);
            while let Some(turn) = turns.next_if(|turn| turn.before_step <= at) {
                entries.extend(shown.then(|| aside(&turn.role, &turn.text)));
            }
            if shown && (index.is_some() || trace.final_answer.is_some()) {
                let title = humanize(&step_name(index, count));
                entries.push(entry(title, corrected.contains(&index), fields(step, &trace)));
            }
        }
        entries
    };
    view! {
        <section class="card review-original">
            <h2>"Original trace"</h2>
            {entries}
            <button hidden=move || whole.get() on:click=move |_| whole.set(true)>{format!("Show all {count} steps")}</button>
        </section>
    }
    .into_any()
}

fn entry(title: String, corrected: bool, fields: Vec<AnyView>) -> AnyView {
    view! {
        <div class="review-step">
            <h3>{title} " " <span class="badge" hidden=!corrected>"corrected"</span></h3>
            <div class="stack">{fields}</div>
        </div>
    }
    .into_any()
}

fn fields(step: &Step, trace: &Trace) -> Vec<AnyView> {
    let field = |name: &str, value: &Json, is_code: bool| {
        view! {
            <div class="review-field">
                <bdi class="label">{name.to_owned()}</bdi>
                <div class:code=is_code>{clipped(value.readable().to_string())}</div>
            </div>
        }
        .into_any()
    };
    let keys = &trace.keys;
    let Some(members) = step.0.as_object() else { return vec![field(&keys.action, &step.0, true)] };
    let mut fields = Vec::new();
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        if key != CALLS {
            fields.push(field(
                &key.replace('_', " "),
                value,
                key == keys.action || key == keys.result,
            ));
            continue;
        }
        for call in step.calls() {
            fields.push(field(call.name(), call.arguments(), true));
            fields.extend(call.result().map(|result| field("result", result, true)));
        }
    }
    fields
}

/// The start of a long text, and a way to see the rest.
pub fn clipped(text: String) -> AnyView {
    let (length, end) = (text.len(), RwSignal::new(text.floor_char_boundary(CLIP_BYTES)));
    view! {
        <p class="text" dir="auto">{move || text[..end.get()].to_owned()}</p>
        <button class="link" hidden=move || end.get() == length on:click=move |_| end.set(length)>"Show the rest"</button>
    }
    .into_any()
}
