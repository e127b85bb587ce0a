//! One editable field: what a keystroke in it does, and how it compares with the original.

use std::sync::Arc;

use emend_diff::{Differ, Distance, Markup, changed_len, first_difference};
use emend_domain::correction::{holds_json, revise};
use emend_domain::jobs::{Comparison, Job, Texts};
use emend_domain::{Field, Json};
use leptos::prelude::*;

use super::{Editor, StepId};
use crate::editor::latest::Latest;
use crate::editor::widgets::after_paint;
use crate::editor::worker;
use crate::ui::{DIFF_LIMIT, field_name, settle};

/// A comparison costs about the bytes that the change spans times its distance. Past either
/// limit it would take more than a few milliseconds, and goes to the worker.
const INLINE_BYTES: usize = 50_000;
const INLINE_COST: usize = 80_000_000;

#[derive(Clone, Copy)]
pub struct FieldState {
    pub editor: Editor,
    pub step: StepId,
    pub field: StoredValue<Field>,
    pub original: StoredValue<Option<Json>>,
    /// In an inserted step or an added call, where there is no original to compare with.
    pub is_new: bool,
    pub edited: RwSignal<bool>,
    /// The value, for a field that holds JSON; or why its text is not one.
    pub json: RwSignal<Option<Result<Json, String>>>,
    /// Goes up when the text changes other than by typing, so that its editor is built again.
    pub version: RwSignal<usize>,
    /// What Reset threw away.
    pub discarded: RwSignal<Option<String>>,
    pub markup: RwSignal<Arc<Markup>>,
    pub distance: RwSignal<Distance>,
    pub limit: RwSignal<usize>,
    comparing: StoredValue<Comparing, LocalStorage>,
}

#[derive(Default)]
struct Comparing {
    /// A keystroke waits for its comparison.
    is_due: bool,
    /// Comparisons are numbered, so that a slow answer does not replace a later one.
    asked: usize,
    shown: usize,
    /// The new text of the last diff, which tells where the typing is.
    last: Option<String>,
    differ: Differ,
    in_worker: Latest,
}

impl FieldState {
    pub fn new(editor: Editor, step: StepId, field: Field, is_new: bool) -> FieldState {
        let original = editor.trace().original(step, &field).map(|value| value.into_owned());
        let original = original.or_else(|| {
            (is_new && holds_json(&field, None)).then(|| Json::Object(Default::default()))
        });
        let has_text = editor.peek(|draft, _| draft.edit(step, &field).is_some());
        let state = FieldState {
            editor,
            step,
            is_new,
            field: StoredValue::new(field),
            original: StoredValue::new(original),
            edited: RwSignal::new(false),
            json: RwSignal::new(None),
            version: RwSignal::new(0),
            discarded: RwSignal::new(None),
            markup: RwSignal::default(),
            distance: RwSignal::default(),
            limit: RwSignal::new(DIFF_LIMIT),
            comparing: StoredValue::new_local(Comparing::default()),
        };
        if has_text {
            state.measure();
        }
        state
    }

    pub fn original_text(self) -> String {
        self.original
            .read_value()
            .as_ref()
            .map(|value| value.text().into_owned())
            .unwrap_or_default()
    }

    pub fn text(self) -> String {
        let typed = self.editor.peek(|draft, _| {
            draft.edit(self.step, &self.field.read_value()).map(|edit| edit.text.clone())
        });
        typed.unwrap_or_else(|| self.original_text())
    }

    /// As in "action for step 1".
    pub fn name(self) -> String {
        let field = self.field.read_value();
        match self.step {
            None if *field == self.editor.trace().answer_field() => "final answer".into(),
            step => format!("{} for {}", field_name(&field), self.editor.step_name(step)),
        }
    }

    /// The text is in the draft at once. All else waits until the letter has been painted.
    pub fn typed(self, text: String) {
        self.store(text);
        if !std::mem::replace(&mut self.comparing.write_value().is_due, true) {
            after_paint(move || {
                if self.comparing.try_update_value(|comparing| comparing.is_due = false).is_some() {
                    self.follow();
                }
            });
        }
    }

    pub fn replace(self, text: String) {
        self.store(text);
        self.follow();
        self.version.update(|version| *version += 1);
    }

    fn store(self, text: String) {
        self.editor.change_by_typing(|draft, trace| {
            draft.set_text(trace, self.step, &self.field.read_value(), text)
        });
        settle(self.discarded, None);
    }

    fn follow(self) {
        let was_edited = self.edited.get_untracked();
        self.measure();
        if was_edited != self.edited.get_untracked() {
            self.editor.refresh();
        }
    }

    pub fn measure(self) {
        let (original, typed) = (self.original.read_value(), self.text());
        let revised = revise(&self.field.read_value(), original.as_ref(), &typed);
        settle(self.edited, revised.is_some());
        let json = revised
            .as_ref()
            .and_then(|revised| Some(revised.json.clone()?.map_err(|error| error.to_string())));
        if json.is_some() || self.json.read_untracked().is_some() {
            self.json.set(json);
        }
        self.compare(revised.filter(|_| !self.is_new).map(|revised| Texts {
            shown: revised.readable(original.as_ref()),
            counted: [self.original_text(), revised.text.into_owned()],
            limit: self.limit.get_untracked(),
            focus: None,
            last: self.distance.get_untracked(),
        }));
    }

    fn compare(self, texts: Option<Texts>) {
        let new = texts.as_ref().map(|texts| texts.shown()[1].clone());
        let (number, focus, in_worker) = {
            let mut comparing = self.comparing.write_value();
            let focus = comparing
                .last
                .as_ref()
                .zip(new.as_ref())
                .and_then(|(last, new)| first_difference(last, new));
            (comparing.asked, comparing.last) = (comparing.asked + 1, new);
            (comparing.asked, focus, comparing.in_worker.clone())
        };
        let Some(texts) = texts.map(|texts| Texts { focus, ..texts }) else {
            return self.show(number, Comparison::default());
        };
        let bytes = changed_len(&texts.counted[0], &texts.counted[1]);
        let cost = bytes.saturating_mul(texts.last.chars.min(bytes));
        if bytes <= INLINE_BYTES && cost <= INLINE_COST {
            let comparison = texts.compare(&mut self.comparing.write_value().differ);
            return self.show(number, comparison);
        }
        in_worker.run(async move {
            let job = Job::Compare(texts);
            if let (answer, Job::Compare(texts)) = (worker::ask(&job).await, &job) {
                self.show(number, answer.unwrap_or_else(|| texts.compare(&mut Differ::default())));
            }
        });
    }

    fn show(self, number: usize, Comparison { markup, distance }: Comparison) {
        let is_latest = |comparing: &mut Comparing| {
            comparing.shown = comparing.shown.max(number);
            comparing.shown == number
        };
        if self.comparing.try_update_value(is_latest) == Some(true) {
            self.markup.set(Arc::new(markup));
            self.distance.set(distance);
        }
    }

    pub fn reset(self) {
        let discarded = self.text();
        self.replace(self.original_text());
        self.discarded.set(Some(discarded));
    }
}
