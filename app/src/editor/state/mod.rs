//! The open trace and its correction, as every part of the editor sees them.

pub mod backup;
mod field;
mod flags;
mod focus;
mod rows;
mod saver;
mod search;
mod submit;
mod summary;

use std::collections::BTreeMap;
use std::rc::Rc;

use emend_domain::api::work::{CorrectionState, Handout, Progress};
use emend_domain::correction::{Action, Draft, Layout, Place};
use emend_domain::project::Editing;
use emend_domain::{Correction, Fault, Field, Trace};
pub use field::FieldState;
use leptos::prelude::*;
use leptos::task::spawn_local;
pub use rows::Row;
pub use saver::{Saver, Status};
pub use search::fold_case;
pub use summary::{Counts, Marks, Summary};

use super::navigation::Navigator;
use super::widgets::{after, after_paint};
use crate::client::boot;

/// A step's index, or `None` for the final answer.
pub type StepId = Option<usize>;

/// Milliseconds without a keystroke after which all that depends on the whole correction follows.
/// That takes longer for a long trace, so there it waits a millisecond more for every few steps.
const PAUSE: u64 = 100;
const STEPS_PER_MILLISECOND: u64 = 10;

pub fn editing() -> &'static Editing {
    &boot().project.editing
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Help,
    Preview,
    Versions,
    Conflict,
    Mismatch,
}

#[derive(Clone, Copy)]
pub struct Editor {
    pub navigator: Navigator,
    /// Which of the navigator's screens this is, once it is on the page.
    opening: StoredValue<Option<usize>>,
    saver: StoredValue<Rc<Saver>, LocalStorage>,
    pub previous: RwSignal<Option<String>>,
    pub progress: RwSignal<Progress>,
    pub status: ReadSignal<Status>,
    /// Goes up when the whole correction is replaced, so that every control is built again.
    pub epoch: RwSignal<usize>,
    changed: Trigger,
    awaits_pause: StoredValue<bool>,
    pub layout: Memo<Layout>,
    pub summary: Memo<Summary>,
    /// What is wrong with the original's calls, by step and call.
    pub flags: RwSignal<BTreeMap<(usize, usize), Vec<String>>>,
    /// Why the last submission was refused.
    pub faults: RwSignal<Vec<Fault>>,
    pub error: RwSignal<Option<String>>,
    leaving: StoredValue<bool>,
    /// Submit or Skip was pressed a moment ago, on the trace before.
    guarded: RwSignal<bool>,
    /// Leaving the trace takes long enough to show.
    pub busy: RwSignal<bool>,
    pub current: RwSignal<StepId>,
    pub query: RwSignal<String>,
    /// The steps whose results were opened for editing.
    pub open_results: RwSignal<Vec<usize>>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// Versions that were replaced in this tab, which can still be brought back.
    pub set_aside: StoredValue<Vec<Correction>>,
}

impl Editor {
    /// It saves nothing and starts nothing until it is opened.
    pub fn new(navigator: Navigator, trace: Rc<Trace>, stored: &CorrectionState) -> Editor {
        let first = (!trace.steps.is_empty()).then_some(0);
        let saver = Saver::new(trace, stored);
        let status = saver.status.read_only().into();
        let saver = StoredValue::new_local(saver);
        on_cleanup(move || _ = saver.try_with_value(|saver| saver.back_up()));
        let changed = Trigger::new();
        let read = move || {
            changed.track();
            saver.get_value()
        };
        Editor {
            navigator,
            opening: StoredValue::new(None),
            saver,
            previous: RwSignal::new(None),
            progress: RwSignal::default(),
            status,
            epoch: RwSignal::new(0),
            changed,
            awaits_pause: StoredValue::new(false),
            layout: Memo::new(move |_| read().read(Draft::layout)),
            summary: Memo::new(move |_| read().read(Summary::new)),
            flags: RwSignal::new(BTreeMap::new()),
            faults: RwSignal::new(Vec::new()),
            error: RwSignal::new(None),
            leaving: StoredValue::new(false),
            guarded: RwSignal::new(false),
            busy: RwSignal::new(false),
            current: RwSignal::new(first),
            query: RwSignal::new(String::new()),
            open_results: RwSignal::new(Vec::new()),
            dialog: RwSignal::new(None),
            set_aside: StoredValue::new(Vec::new()),
        }
    }

    pub fn open(self, handout: Handout) {
        self.opening.set_value(Some(self.navigator.opened.get_value()));
        self.previous.set(handout.previous);
        self.progress.set(handout.progress);
        self.guard();
        self.saver().start(&handout.correction);
        if self.saver().is_touched() {
            self.refresh();
            self.epoch.update(|epoch| *epoch += 1);
        }
        after_paint(move || spawn_local(self.check_original()));
    }

    pub fn saver(self) -> Rc<Saver> {
        self.saver.get_value()
    }

    pub fn trace(self) -> Rc<Trace> {
        self.saver().trace.clone()
    }

    /// Whether this trace is still the one on the page. Timers and replies can outlive it.
    pub fn is_open(self) -> bool {
        self.opening.try_get_value().flatten() == Some(self.navigator.opened.get_value())
    }

    /// Reads the draft, without following it.
    pub fn peek<T>(self, read: impl FnOnce(&Draft, &Trace) -> T) -> T {
        self.saver().read(read)
    }

    /// Reads the draft, and again after each change.
    pub fn watch<T>(self, read: impl FnOnce(&Draft, &Trace) -> T) -> T {
        self.changed.track();
        self.peek(read)
    }

    pub fn change<T>(self, change: impl FnOnce(&mut Draft, &Trace) -> T) -> T {
        let result = self.saver().change(change);
        self.refresh();
        result
    }

    /// Like [`Editor::change`], for a keystroke: the rest of the page follows once typing pauses.
    pub fn change_by_typing(self, change: impl FnOnce(&mut Draft, &Trace)) {
        self.saver().change(change);
        if !std::mem::replace(&mut *self.awaits_pause.write_value(), true) {
            self.refresh_at_pause();
        }
    }

    fn refresh_at_pause(self) {
        let changes = self.saver().changes();
        after(PAUSE + self.trace().steps.len() as u64 / STEPS_PER_MILLISECOND, move || {
            if !self.is_open() {
                return;
            }
            if self.saver().changes() != changes {
                return self.refresh_at_pause();
            }
            self.awaits_pause.set_value(false);
            self.refresh();
        });
    }

    pub fn refresh(self) {
        self.changed.notify();
        self.recheck_faults();
    }

    pub fn act(self, step: StepId, action: Action) {
        if !editing().allow_step_changes {
            return;
        }
        if let Some(next) = self.change(|draft, trace| draft.act(trace, step, action)) {
            match action {
                Action::InsertBefore | Action::InsertAfter => self.edit_step(Some(next)),
                Action::AddCall => {
                    self.focus_inside(Some(next), ".call:last-of-type :is(select, input)")
                }
                _ => self.focus_step(Some(next)),
            }
        }
    }

    /// Puts another version in the place of the present one, which is set aside.
    pub fn replace(self, correction: Correction) {
        let present = self.peek(Draft::correction);
        self.set_aside.update_value(|versions| {
            versions.extend(
                (present != Correction::default() && !versions.contains(&present))
                    .then_some(present),
            )
        });
        self.change(|draft, _| *draft = correction.into());
        self.epoch.update(|epoch| *epoch += 1);
    }

    pub fn place(self, step: usize) -> Option<Place> {
        self.layout.read().places().find(|place| place.index == step).cloned()
    }

    pub fn marks(self, step: StepId) -> Marks {
        self.summary.read().marks.get(&step).cloned().unwrap_or_default()
    }

    pub fn allows(self, step: StepId, field: &Field) -> bool {
        editing().allows(step.is_none(), field, &self.trace().keys)
    }

    pub fn step_name(self, step: StepId) -> String {
        crate::ui::step_name(step, self.trace().steps.len())
    }
}
