//! A tool's result, and the question that a change before it raises.

use emend_domain::Field;
use emend_domain::correction::Action;
use leptos::prelude::*;

use super::context::folded;
use super::field::field;
use crate::editor::state::{Editor, FieldState, editing};
use crate::editor::widgets::{button, group, live, nothing, span, when};

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Sound,
    Stale,
    /// Stale, and left out because the trace ends with its call.
    Dropped,
    Confirmed,
}

pub fn result(editor: Editor, step: usize, place: Field) -> AnyView {
    let has_result = editor.trace().original(Some(step), &place).is_some();
    let is_allowed = editor.allows(Some(step), &place);
    let starts_open = has_result && editing().editable_fields.contains(&place.to_string())
        || editor.peek(|draft, _| draft.edit(Some(step), &place).is_some());
    let place = StoredValue::new(place);

    let standing = Memo::new(move |_| {
        let (marks, place) = (editor.marks(Some(step)), place.read_value());
        match marks.stale.contains(&place) {
            true if editor.layout.read().end == Some(step) => Standing::Dropped,
            true => Standing::Stale,
            false if marks.doubted.contains(&place) => Standing::Confirmed,
            false => Standing::Sound,
        }
    });
    let is_editing = Memo::new(move |was| {
        let is_asked = is_allowed
            && editor.open_results.read().contains(&step)
            && (has_result || standing.get() != Standing::Sound);
        starts_open || is_asked || was == Some(&true)
    });
    let confirm = move |still_right| {
        editor.change(|draft, _| draft.confirm(step, &place.read_value(), still_right));
        editor.focus_step(Some(step));
    };
    let question =
        live(move || {
            let standing = standing.get();
            let is_written = is_editing.get()
                && editor.peek(|draft, _| draft.edit(Some(step), &place.read_value()).is_some());
            let words = match standing {
                Standing::Sound => return nothing(),
                Standing::Confirmed if is_written => return nothing(),
                Standing::Confirmed => {
                    return group(
                        "row",
                        vec![
                            span("verdict good", "✓ This result is still right"),
                            button("Take back").class("link").on(move || confirm(false)),
                        ],
                    );
                }
                Standing::Dropped => "The trace ends with this call, without its result.",
                Standing::Stale if !has_result && !is_written => "This call has no result yet.",
                Standing::Stale if untrack(|| editor.marks(Some(step)).edited) => {
                    "This result came from the original call."
                }
                Standing::Stale => "This result came after steps that have since changed.",
            };
            let mut row = vec![span("grow", words)];
            row.extend(
                (has_result || is_written)
                    .then(|| button("Still right").class("still-right").on(move || confirm(true))),
            );
            row.extend(
                (!is_editing.get())
                    .then(|| button("Edit result").on(move || editor.edit_results(step))),
            );
            let can_end = standing == Standing::Stale && editing().allow_step_changes;
            row.extend(can_end.then(|| {
                button("End the trace here").on(move || editor.act(Some(step), Action::End))
            }));
            group("row", row)
        });
    let shown = when(
        move || !is_editing.get(),
        move || {
            editor.trace().original(Some(step), &place.read_value()).map_or_else(nothing, |value| {
                folded(editor, "Result", value.readable().into_owned(), true, 2)
            })
        },
    );
    let edited = when(
        move || is_editing.get(),
        move || field(FieldState::new(editor, Some(step), place.get_value(), !has_result), None),
    );
    let in_doubt = move || matches!(standing.get(), Standing::Stale | Standing::Dropped);
    let is_empty = move || !has_result && !is_editing.get() && standing.get() == Standing::Sound;
    view! { <div class="result" class:notice=in_doubt hidden=is_empty>{question} {shown} {edited}</div> }.into_any()
}
