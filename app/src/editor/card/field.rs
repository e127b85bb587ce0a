//! One editable field: the original beside its editor, with the live diff and distances.

use emend_diff::Distance;
use emend_domain::correction::holds_json;
use emend_domain::trace::Role;
use leptos::prelude::*;

use super::arguments::Arguments;
use super::context::marked;
use super::textarea::{is_tall, textarea};
use crate::editor::lists::afresh;
use crate::editor::state::{FieldState, editing};
use crate::editor::widgets::{button, group, input, live, nothing, span, when};
use crate::ui::{self, count, field_name, humanize};

/// Bytes of the original that are shown beside the editor; the editor itself holds all of it.
const ORIGINAL_BYTES: usize = 300_000;

/// `notes` go under the original and under the editor.
pub fn field(state: FieldState, notes: Option<[AnyView; 2]>) -> AnyView {
    let (editor, field) = (state.editor, state.field.get_value());
    let role = field.role(&editor.trace().keys);
    let is_json = role != Role::Result && holds_json(&field, state.original.read_value().as_ref());
    let is_code = role != Role::Other || is_json;
    let title = if state.step.is_none() && field == editor.trace().answer_field() {
        "answer".into()
    } else {
        field_name(&field)
    };

    let arguments = is_json.then(|| Arguments::new(state));
    let editor_box =
        afresh(state.version.into(), move || match arguments.and_then(Arguments::fields) {
            Some(fields) => fields,
            None => textarea(
                format!("Corrected {}", state.name()),
                is_code,
                state.text(),
                Box::new(move |text| state.typed(text)),
            ),
        });
    let head = view! {
        <div class="field-head">
            <span class="label">{if state.is_new { humanize(&title) } else { "Corrected".into() }}</span>
            {arguments.map(Arguments::switch)}
            {(!state.is_new).then(|| tools(state))}
        </div>
    };
    let invalid = Memo::new(move |_| {
        state.json.read().as_ref().and_then(|json| json.as_ref().err().cloned()).filter(|_| is_json)
    });
    let json_fault = is_json.then(|| {
        live(move || {
            invalid.get().map_or_else(nothing, |cause| {
                span("verdict bad", format!("✕ Not valid JSON: {cause}"))
            })
        })
    });
    let [original_note, corrected_note] = notes.map_or([None, None], |notes| notes.map(Some));
    let original = (!state.is_new).then(|| {
        view! { <div class="side"><div class="field-head"><span class="label">{format!("Original {title}")}</span></div> {original(state, is_code)} {original_note}</div> }
    });
    view! {
        <div class="field" class:action=role == Role::Action class:code-diff=is_code class:invalid=move || invalid.read().is_some()>
            {original}
            <div class="side">{head} {editor_box} {json_fault} {corrected_note}</div>
            {(!state.is_new).then(|| when(move || state.edited.get(), move || outcome(state)))}
        </div>
    }
    .into_any()
}

fn original(state: FieldState, is_code: bool) -> AnyView {
    let text = state
        .original
        .read_value()
        .as_ref()
        .map(|value| value.readable().into_owned())
        .unwrap_or_default();
    let (tall, end) = (is_tall(&text), text.floor_char_boundary(ORIGINAL_BYTES));
    let text = if end < text.len() { format!("{} …", &text[..end]) } else { text };
    let body = live(move || marked(&text, &state.editor.query.read()));
    view! { <div class="original text" class:code=is_code class:tall=tall tabindex=tall.then_some(0) dir="auto">{body}</div> }.into_any()
}

/// The distances and Reset.
fn tools(state: FieldState) -> AnyView {
    let edited = when(
        move || state.edited.get(),
        move || {
            let text = move || {
                let Distance { words, chars, at_most } = state.distance.get();
                let bound = if at_most { "at most " } else { "" };
                format!("{bound}{} · {}", count(words, "word"), count(chars, "character"))
            };
            let reset = move || {
                state.reset();
                state.editor.focus_inside(state.step, ".undo-reset");
            };
            view! {
            {editing().show_edit_distance.then(|| view! { <span class="label distance">{text}</span> })}
            {editing().allow_reset.then(|| button("Reset").class("link").name(format!("Reset {}", state.name())).on(reset))}
        }
        .into_any()
        },
    );
    let undo = move || {
        state.discarded.get_untracked().into_iter().for_each(|text| state.replace(text));
        state.editor.focus_step(state.step);
    };
    group(
        "field-tools",
        vec![
            edited,
            when(
                move || state.discarded.read().is_some(),
                move || button("Undo").class("link undo-reset").on(undo),
            ),
        ],
    )
}

/// The diff, and the reason where the project asks for one.
fn outcome(state: FieldState) -> AnyView {
    Effect::watch(move || state.limit.get(), move |_, _, _| state.measure(), false);
    let diff = editing().show_diff.then(|| ui::drawn(state.markup.into(), state.limit));
    let field = state.field.get_value();
    let asks = field.call().is_none() && field.role(&state.editor.trace().keys) != Role::Result;
    group("outcome", diff.into_iter().chain(asks.then(|| reason(state))).collect())
}

pub fn reason(state: FieldState) -> AnyView {
    let (editor, step) = (state.editor, state.step);
    let given =
        editor.peek(|draft, trace| draft.reason(trace, step, &state.field.read_value()).to_owned());
    reason_input(format!("Reason for {}", state.name()), &given, move |reason| {
        editor.change_by_typing(|draft, trace| {
            draft.set_reason(trace, step, &state.field.read_value(), &reason)
        });
    })
}

pub fn reason_input(name: String, given: &str, typed: impl Fn(String) + 'static) -> AnyView {
    match editing().require_reason_on_edit || !given.is_empty() {
        true => group(
            "labelled",
            vec![span("label", "Reason"), input("reason", name, "Why was it wrong?", given, typed)],
        ),
        false => nothing(),
    }
}
