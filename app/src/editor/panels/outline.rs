//! Every step on one line, with its marks, and the search.

use emend_domain::correction::Fate;
use emend_domain::trace::CallPart;
use emend_domain::{Field, Step, Trace};
use leptos::prelude::*;

use crate::editor::lists::lazy;
use crate::editor::state::{Editor, Row, StepId, fold_case};
use crate::editor::widgets::{after, bring_into_view, element, input, span};
use crate::ui::{count, describe};

const ROW_HEIGHT: usize = 30;

pub fn outline(editor: Editor, rows: Memo<Vec<usize>>, wanted: Signal<usize>) -> AnyView {
    let matches = Memo::new(move |_| editor.matches());
    let find = move |query: String| {
        editor.query.set(fold_case(&query));
        let matches = matches.get_untracked();
        if let Some(step) =
            matches.iter().find(|step| **step == editor.current.get_untracked()).or(matches.first())
        {
            editor.reveal(*step, None);
        }
    };
    let found = move || {
        (!editor.query.read().is_empty())
            .then(|| format!("in {}", count(matches.read().len(), "step")))
    };
    Effect::watch(move || editor.current.get(), |_, _, _| after(0, follow_current), false);
    let row = move |key| match Row::from_key(key) {
        Row::Step(step) => entry(editor, Some(step), matches),
        Row::Turn(turn) => span("outline-turn", editor.trace().user_turns[turn].role.clone()),
    };
    view! {
        <nav class="outline" aria-label="Steps">
            {input("find", "Find in the trace".into(), "Find  /", "", find)}
            <span class="label" role="status">{found}</span>
            <div class="outline-rows">{lazy(rows, wanted, ROW_HEIGHT, row)} {entry(editor, None, matches)}</div>
        </nav>
    }
    .into_any()
}

fn follow_current() {
    element(".outline [aria-current]").inspect(bring_into_view);
}

#[derive(Clone, PartialEq)]
struct Entry {
    text: String,
    is_current: bool,
    is_match: bool,
    is_gone: bool,
    mark: (&'static str, &'static str),
}

fn entry(editor: Editor, step: StepId, matches: Memo<Vec<StepId>>) -> AnyView {
    let trace = editor.trace();
    let original = step.and_then(|step| trace.steps.get(step));
    let (first_text, failed) =
        (original.map(|step| headline(step, &trace)), original.is_some_and(Step::failed));
    let number = match step {
        Some(step) if original.is_some() => (step + 1).to_string(),
        Some(_) => "+".into(),
        None => "↳".into(),
    };
    let entry = Memo::new(move |_| {
        let (place, marks) =
            (step.and_then(|step| editor.place(step)).unwrap_or_default(), editor.marks(step));
        let all = [
            (place.fate == Fate::Deleted, "label", "deleted"),
            (place.fate == Fate::Cut, "label", "cut"),
            (place.inserted, "badge good", "new"),
            (marks.edited, "badge", "edited"),
            (place.moved, "badge", "moved"),
            (!marks.stale.is_empty(), "badge warn", "stale"),
            (step.is_some_and(|step| editor.is_flagged(step)), "badge bad", "flagged"),
            (failed, "badge warn", "failed"),
        ];
        let written = || {
            editor.watch(|draft, trace| {
                [Field::Call(0, CallPart::Name), Field::key(&trace.keys.action)].iter().find_map(
                    |field| Some(draft.edit(step, field)?.text.chars().take(48).collect()),
                )
            })
        };
        Entry {
            text: if step.is_none() {
                "Final answer".into()
            } else {
                first_text.clone().or_else(written).unwrap_or_default()
            },
            is_current: editor.current.get() == step,
            is_match: matches.read().contains(&step),
            is_gone: place.fate != Fate::Kept,
            mark: all
                .into_iter()
                .find(|(holds, ..)| *holds)
                .map_or(("", ""), |(_, class, word)| (class, word)),
        }
    });
    (move || {
        let Entry { text, is_current, is_match, is_gone, mark } = entry.get();
        view! {
            <button tabindex=if is_current { 0 } else { -1 } aria-current=is_current.then_some("step") class:found=is_match class:struck=is_gone on:click=move |_| editor.focus_step(step)>
                <span class="muted">{number.clone()}</span>
                <span class="one-line grow" dir="auto">{text}</span>
                <span class=mark.0>{mark.1}</span>
            </button>
        }
    })
    .into_any()
}

/// A few words that tell a step from its neighbours.
fn headline(step: &Step, trace: &Trace) -> String {
    let calls = step.calls();
    if let [call] = calls[..] {
        let subject = call
            .arguments()
            .as_object()
            .and_then(|arguments| arguments.iter().find_map(|(_, value)| value.as_str()));
        return format!(
            "{} {}",
            call.name(),
            subject.unwrap_or_default().chars().take(40).collect::<String>()
        );
    } else if !calls.is_empty() {
        return calls.iter().map(|call| call.name()).collect::<Vec<_>>().join(", ");
    }
    let text = describe(step, trace);
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let name = line
        .split_once('(')
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty() && !name.contains(' '));
    name.unwrap_or(line).chars().take(48).collect()
}
