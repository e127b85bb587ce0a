//! The keyboard. Letters work whenever the focus is outside a text field; Escape leaves one.

use emend_domain::correction::{Action, Draft, Fate, Judgement};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlTextAreaElement, KeyboardEvent};

use super::card::judge;
use super::panels::answer_by_digit;
use super::state::{Dialog, Editor, StepId};
use super::widgets::{element, once_built};
use crate::client::boot;
use crate::ui::settle;

type Run = fn(Editor, StepId);

pub struct Key {
    /// As `KeyboardEvent.key` gives it, or empty where the key is handled apart.
    key: &'static str,
    pub shown: &'static str,
    pub does: &'static str,
    run: Run,
}

const fn key(key: &'static str, does: &'static str, run: Run) -> Key {
    Key { key, shown: key, does, run }
}

const fn note(shown: &'static str, does: &'static str) -> Key {
    Key { key: "", shown, does, run: |_, _| {} }
}

pub const KEYS: [(&str, &[Key]); 4] = [
    (
        "Move",
        &[
            key("j", "Next step", |editor, _| walk(editor, true)),
            key("k", "Previous step", |editor, _| walk(editor, false)),
            key("g", "First step", |editor, _| editor.focus_step(editor.order()[0])),
            key("G", "Final answer", |editor, _| editor.focus_step(None)),
            key("f", "Next flagged, failed or stale step", next_suspect),
            key("/", "Find in the trace", |_, _| {
                once_built(|| _ = element("input.find").map(|input| input.focus()))
            }),
            key("n", "Next match", |editor, _| editor.go_to_match(true, true)),
            key("N", "Previous match", |editor, _| editor.go_to_match(false, true)),
            key("o", "Unfold or fold the step’s long text", |_, step| click_all(step, ".unfold")),
            key("T", "Unfold or fold the task", |_, _| {
                window().scroll_to_with_x_and_y(0.0, 0.0);
                element(".task .unfold").inspect(|button| button.click());
            }),
            key("v", "Read in panes, or back", |editor, step| {
                editor.navigator.reading.update(|reading| *reading = !*reading);
                editor.focus_step(step);
            }),
        ],
    ),
    (
        "Edit",
        &[
            key("e", "Edit the step (Enter too)", Editor::edit_step),
            note("Esc", "Leave the text field"),
            note("Alt ↓ ↑", "Next or previous text field"),
            key("s", "The result is still right", |_, step| click_all(step, ".still-right")),
            key("r", "Edit the result", |editor, step| {
                step.into_iter().for_each(|step| editor.edit_results(step))
            }),
            key("c", "Judge it correct", |editor, step| verdict(editor, step, 0)),
            key("w", "Judge it incorrect", |editor, step| verdict(editor, step, 1)),
            key("p", "Judge it partly correct", |editor, step| verdict(editor, step, 2)),
            note("1 – 9", "Answer about the whole trace"),
        ],
    ),
    (
        "Steps",
        &[
            key("i", "Insert a step after", |editor, step| editor.act(step, Action::InsertAfter)),
            key("I", "Insert a step before", |editor, step| editor.act(step, Action::InsertBefore)),
            key("d", "Delete or restore", |editor, step| {
                let deleted = step
                    .and_then(|step| editor.place(step))
                    .is_some_and(|place| place.fate == Fate::Deleted);
                editor.act(step, if deleted { Action::Restore } else { Action::Delete });
            }),
            key("J", "Move down", |editor, step| editor.act(step, Action::MoveDown)),
            key("K", "Move up", |editor, step| editor.act(step, Action::MoveUp)),
            key("a", "Add a parallel call", |editor, step| {
                if step.is_some_and(|step| super::card::takes_calls(editor, step)) {
                    editor.act(step, Action::AddCall);
                }
            }),
            key("x", "End the trace here, or go on", |editor, step| {
                let ends_here = editor.layout.read().end == step;
                editor.act(step, if ends_here { Action::Resume } else { Action::End });
            }),
            key("u", "Undo (Ctrl Z too)", |editor, _| travel(editor, Draft::undo)),
            key("U", "Redo", |editor, _| travel(editor, Draft::redo)),
        ],
    ),
    (
        "Finish",
        &[
            note("Ctrl Enter", "Submit, from anywhere"),
            key("[", "Previous trace", |editor, _| editor.go_back()),
            key("]", "Skip", |editor, _| editor.skip()),
            key("t", "Preview training rows", |editor, _| editor.dialog.set(Some(Dialog::Preview))),
            key("h", "Earlier versions", |editor, _| editor.dialog.set(Some(Dialog::Versions))),
            key("m", "Guidelines", |editor, _| {
                editor.navigator.guidelines.update(|shown| *shown = !*shown)
            }),
            key("?", "This list", |editor, _| editor.dialog.set(Some(Dialog::Help))),
        ],
    ),
];

pub fn listen(editor: Editor) {
    let listener = window_event_listener(leptos::ev::keydown, move |event| {
        if is_plain_typing(&event) {
            return;
        }
        // A key can lead to a part of the page that would be built a moment later.
        settle(editor.navigator.has_arrived, true);
        // Safari ends a composition before it reports the key that ended it, as code 229.
        let composing = event.is_composing() || event.key_code() == 229;
        if !composing
            && editor.is_open()
            && editor.dialog.get_untracked().is_none()
            && untrack(|| handle(editor, &event))
        {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

/// In a textarea only Enter, Escape and the arrows up and down can be commands. This is checked
/// by number and first, because the letter is not painted until the listener returns.
fn is_plain_typing(event: &KeyboardEvent) -> bool {
    !matches!(event.key_code(), 13 | 27 | 38 | 40)
        && event.target().is_some_and(|target| target.is_instance_of::<HtmlTextAreaElement>())
}

/// Whether the key did something here.
fn handle(editor: Editor, event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is = |selector| target.as_ref().is_some_and(|target| target.matches(selector) == Ok(true));
    let (typing, step) = (is("textarea, input, select"), editor.current.get());
    // AltGr, which types `[` on many layouts, reports as Ctrl and Alt together.
    let command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
    match event.key().as_str() {
        "Enter" if command && event.repeat() => {}
        "Enter" if command => editor.submit(false),
        "Escape" if typing => editor.focus_step(step),
        key @ ("ArrowDown" | "ArrowUp") if event.alt_key() => {
            next_field(editor, step, key == "ArrowDown")
        }
        "Enter" if is("input.find") => editor.go_to_match(!event.shift_key(), false),
        _ if typing => return false,
        "z" | "Z" if command => {
            travel(editor, if event.shift_key() { Draft::redo } else { Draft::undo })
        }
        _ if command
            || event.alt_key()
                && !event.ctrl_key()
                && event.key().chars().all(char::is_alphanumeric) =>
        {
            return false;
        }
        "Enter" if !is("button, a, summary") => editor.edit_step(step),
        "]" if event.repeat() => {}
        pressed => match (
            pressed.parse(),
            KEYS.iter().flat_map(|(_, keys)| *keys).find(|key| key.key == pressed),
        ) {
            (Ok(digit), _) => answer_by_digit(editor, digit),
            (_, Some(key)) if !pressed.is_empty() => (key.run)(editor, step),
            _ => return false,
        },
    }
    true
}

fn walk(editor: Editor, forward: bool) {
    editor.focus_step(editor.neighbour(forward, false, |_| true).unwrap_or(editor.current.get()));
}

fn next_suspect(editor: Editor, _: StepId) {
    let trace = editor.trace();
    let suspect = |step: usize| {
        editor.is_flagged(step)
            || !editor.marks(Some(step)).stale.is_empty()
            || trace.steps.get(step).is_some_and(|step| step.failed())
    };
    editor
        .neighbour(true, true, |step| step.is_some_and(suspect))
        .into_iter()
        .for_each(|step| editor.focus_step(step));
}

fn travel(editor: Editor, direction: fn(&mut Draft)) {
    editor.change(|draft, _| direction(draft));
    let order = editor.order();
    editor.focus_step(
        Some(editor.current.get()).filter(|step| order.contains(step)).unwrap_or(order[0]),
    );
}

fn in_card(step: StepId, selector: &str) -> Vec<HtmlElement> {
    let found =
        document().query_selector_all(&format!("#{} {selector}", Editor::card_id(step))).ok();
    found
        .iter()
        .flat_map(|found| {
            (0..found.length()).filter_map(|index| found.item(index)?.dyn_into().ok())
        })
        .collect()
}

fn click_all(step: StepId, selector: &str) {
    in_card(step, selector).iter().for_each(HtmlElement::click);
}

/// Passes by the buttons that Tab stops at.
fn next_field(editor: Editor, step: StepId, forward: bool) {
    let (fields, active) = (in_card(step, "textarea"), document().active_element());
    let at = fields.iter().position(|field| Some(&**field) == active.as_ref());
    match at.and_then(|at| fields.get(if forward { at + 1 } else { at.checked_sub(1)? })) {
        Some(field) => _ = field.focus(),
        None => editor
            .neighbour(forward, false, |step| editor.is_kept(step))
            .into_iter()
            .for_each(|step| editor.edit_step(step)),
    }
}

/// A correct step needs nothing more, so the next one comes up.
fn verdict(editor: Editor, step: StepId, option: usize) {
    let Some((step, scoring)) =
        step.filter(|step| *step < editor.trace().steps.len()).zip(boot().project.scoring.as_ref())
    else {
        return;
    };
    let usual = ["correct", "incorrect", "partially_correct"][option];
    let options = &scoring.correctness_options;
    if let Some(choice) = options.iter().find(|choice| *choice == usual).or(options.get(option)) {
        judge(editor, step, |judgement| judgement.correctness = Some(choice.clone()));
        if !(Judgement { correctness: Some(choice.clone()), ..Judgement::default() }).finds_fault()
        {
            walk(editor, true);
        }
    }
}
