//! Leaving a trace: submit, skip or go back.

use emend_domain::api::work::Skip;
use emend_domain::correction::Draft;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Dialog, Editor, Status};
use crate::client::{self, ApiError, Method, boot, trace_path};
use crate::editor::navigation::Target;
use crate::editor::widgets::after;
use crate::ui::settle;

/// A second press within this many milliseconds was meant for the trace before.
const DOUBLE_PRESS: f64 = 400.0;

/// Until then the page stays as it is: a frame that dims the buttons would hold up the next trace.
const BUSY_AFTER: u64 = 100;

enum Way {
    Submit { accept_mismatch: bool },
    Skip,
    To(Target),
}

impl Editor {
    pub fn submit(self, accept_mismatch: bool) {
        self.leave(Way::Submit { accept_mismatch });
    }

    /// A trace that was submitted has its verdict, so this just moves on from it.
    pub fn skip(self) {
        self.leave(if self.saver().was_submitted.get() {
            Way::To(Target::Next)
        } else {
            Way::Skip
        });
    }

    pub fn go_back(self) {
        if let Some(id) = self.previous.get_untracked() {
            self.leave(Way::To(Target::Trace(id)));
        }
    }

    /// Whether Submit and Skip are held back, because the last press was a moment ago and nothing
    /// has been done on this trace since.
    pub fn is_fresh(self) -> bool {
        self.guarded.get() && *self.status.read() != Status::Saving && !self.saver().is_touched()
    }

    pub(super) fn guard(self) {
        let left = self.guard_left();
        if left > 0.0 {
            self.guarded.set(true);
            after(left as u64 + 1, move || _ = self.guarded.try_set(false));
        }
    }

    fn guard_left(self) -> f64 {
        self.navigator.last_press.get_value() + DOUBLE_PRESS - js_sys::Date::now()
    }

    fn leave(self, way: Way) {
        let saver = self.saver();
        let is_verdict = !matches!(way, Way::To(_));
        if self.leaving.get_value() || is_verdict && self.guard_left() > 1.0 && !saver.is_touched()
        {
            return;
        }
        if saver.in_conflict() {
            return self.dialog.set(Some(Dialog::Conflict));
        }
        if matches!(way, Way::Submit { .. }) && !self.show_faults() {
            return;
        }
        if is_verdict {
            self.navigator.last_press.set_value(js_sys::Date::now());
        }
        self.leaving.set_value(true);
        after(BUSY_AFTER, move || {
            _ = self.leaving.try_get_value().map(|still| self.busy.set(still))
        });
        settle(self.error, None);
        spawn_local(async move {
            let outcome = self.travel(way).await;
            if !self.is_open() {
                return;
            }
            match outcome {
                Ok(true) => return,
                Ok(false) => {}
                Err(error) if error.body.schema_mismatch => {
                    self.faults.set(error.body.faults);
                    self.dialog.set(Some(Dialog::Mismatch));
                }
                Err(error) if matches!(error.status, 401 | 409) => saver.status.update(|status| {
                    if error.status == 401 {
                        *status = Status::SignedOut;
                    }
                }),
                Err(error) => self.error.set(Some(error.to_string())),
            }
            self.leaving.set_value(false);
            self.busy.set(false);
        });
    }

    /// Whether the trace was left.
    async fn travel(self, way: Way) -> Result<bool, ApiError> {
        let (saver, navigator) = (self.saver(), self.navigator);
        let id = saver.trace.id.clone();
        let (target, skipped) = match way {
            Way::Submit { accept_mismatch } => {
                let saved = saver.submit(accept_mismatch).await?;
                if !saved.submitted || saver.is_unsaved() {
                    let typed_on = "Submitted, but without what you typed after pressing Submit. Submit again to include it.";
                    self.error.try_set(Some(saved.message.unwrap_or_else(|| typed_on.into())));
                    return Ok(false);
                }
                (saved.next.map_or(Target::Next, Target::Handed), None)
            }
            Way::Skip => {
                saver.flush().await?;
                client::send::<serde::de::IgnoredAny>(
                    Method::POST,
                    &trace_path(&id, "/skip"),
                    &Skip::default(),
                )
                .await?;
                (Target::Next, Some(id))
            }
            Way::To(target) => saver.flush().await.map(|()| (target, None))?,
        };
        navigator.open(target, skipped).await.map(|()| true)
    }

    /// Runs the server's own checks, and goes to the first fault. Whether there is none.
    fn show_faults(self) -> bool {
        let faults = self.find_faults();
        if let Some(fault) = faults.first() {
            let target = if fault.asks_for_reason() {
                "input.reason:placeholder-shown"
            } else {
                ".invalid :is(textarea, select, input), textarea"
            };
            self.navigator.reading.set(false);
            self.focus_inside(fault.step_index, target);
        }
        let clean = faults.is_empty();
        settle(self.faults, faults);
        clean
    }

    fn find_faults(self) -> Vec<emend_domain::Fault> {
        self.peek(Draft::submission)
            .check_submission(&self.trace(), &boot().project)
            .err()
            .unwrap_or_default()
    }

    /// A fault goes as soon as it is mended. New ones wait for the next submission.
    pub(super) fn recheck_faults(self) {
        if !self.faults.read_untracked().is_empty() {
            let present = self.find_faults();
            self.faults.update(|faults| faults.retain(|fault| present.contains(fault)));
        }
    }
}
