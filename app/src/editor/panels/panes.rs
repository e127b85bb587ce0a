//! The corrected trace in three linked panes, for quick reading: reasoning, calls and the answer.

use std::collections::BTreeMap;

use emend_domain::correction::Draft;
use emend_domain::trace::TEXT;
use emend_domain::{Field, Json, Step, apply};
use leptos::prelude::*;

use crate::client::boot;
use crate::editor::card::{self, folded, frame};
use crate::editor::lists::lazy;
use crate::editor::state::{Editor, Row};
use crate::editor::widgets::{group, live, span};
use crate::ui::humanize;

const ROW_HEIGHT: usize = 110;

pub fn panes(editor: Editor, rows: Memo<Vec<usize>>, wanted: Signal<usize>) -> AnyView {
    let options = &boot().project.panes;
    // The steps that differ from the original, and the answer.
    let changed = Memo::new(move |_| {
        let (trace, correction) = (editor.trace(), editor.watch(Draft::submission));
        let Ok(corrected) = apply(&trace, &correction) else { return Default::default() };
        let steps =
            corrected.steps().filter(|step| matches!(step.step, std::borrow::Cow::Owned(_)));
        (
            steps
                .map(|step| (step.index, step.step.clone().into_owned()))
                .collect::<BTreeMap<_, _>>(),
            corrected.ending.clone(),
        )
    });
    let row = move |key| match Row::from_key(key) {
        Row::Step(index) => {
            step(editor, index, Memo::new(move |_| changed.read().0.get(&index).cloned()))
        }
        Row::Turn(turn) => card::turn(editor, turn),
    };
    let answer = live(move || {
        let (ending, keys) = (changed.read().1.clone(), editor.trace().keys.clone());
        let parts = [(&keys.thought, "Thought"), (&keys.final_answer, "")];
        let parts: Vec<_> = parts
            .into_iter()
            .filter_map(|(key, label)| {
                Some(folded(editor, label, ending.0.get(key)?.readable().into_owned(), false, 40))
            })
            .collect();
        if parts.is_empty() { span("muted", "None") } else { parts.into_any() }
    });
    view! {
        <div class="panes" class:compact=options.compact class:linked=options.link_steps>
            {options.pane_labels.iter().map(|label| view! { <h2 class="eyebrow">{label.clone()}</h2> }).collect_view()}
            <div class="pane-steps">{lazy(rows, wanted, ROW_HEIGHT, row)}</div>
            <div class="pane-answer">{frame(editor, None, Signal::stored(""), vec![answer])}</div>
        </div>
    }
    .into_any()
}

fn step(editor: Editor, index: usize, changed: Memo<Option<Step>>) -> AnyView {
    let options = &boot().project.panes;
    let lines = if options.collapse_long_outputs { options.max_output_lines } else { usize::MAX };
    let is_kept = Memo::new(move |_| {
        editor.place(index).is_some_and(|place| place.fate == Default::default())
    });
    let body = live(move || {
        let (trace, changed) = (editor.trace(), changed.read());
        let Some(step) = changed.as_ref().or(trace.steps.get(index)) else {
            return span("muted", "New step");
        };
        let keys = &trace.keys;
        let text = |label: &str, value: Option<&Json>, is_code| {
            value.map(|value| folded(editor, label, value.readable().into_owned(), is_code, lines))
        };
        let own =
            |label, key: &str, is_code| text(label, step.get(&Field::key(key), keys), is_code);
        let number = options
            .show_step_numbers
            .then(|| span("label", humanize(&editor.step_name(Some(index)))));
        let head = group(
            "row",
            number.into_iter().chain(changed.is_some().then(|| span("badge", "edited"))).collect(),
        );
        let reasoning = [Some(head), own("", &keys.thought, false), own("Says", TEXT, false)];
        let calls = step.calls().into_iter().flat_map(|call| {
            [text(call.name(), Some(call.arguments()), true), text("Result", call.result(), true)]
        });
        let acts = calls.chain([own("", &keys.action, true), own("Result", &keys.result, true)]);
        group(
            "pane-pair",
            vec![
                group("stack", reasoning.into_iter().flatten().collect()),
                group("stack", acts.flatten().collect()),
            ],
        )
    });
    frame(
        editor,
        Some(index),
        Signal::derive(move || if is_kept.get() { "" } else { "gone struck" }),
        vec![body],
    )
}
