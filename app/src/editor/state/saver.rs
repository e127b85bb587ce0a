//! Gets the draft to the server, whatever happens on the way. It outlives the page's view of the
//! trace, so that leaving a trace never drops a save.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use emend_domain::api::review::Review;
use emend_domain::api::work::{CorrectionState, Save, Saved};
use emend_domain::correction::Draft;
use emend_domain::{Correction, Trace};
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::backup::{self, Backup};
use crate::client::{self, ApiError, Method, trace_path};
use crate::editor::widgets::after;

/// Milliseconds from a keystroke to its save, and between tries of a save that failed.
const SAVE_AFTER: u64 = 600;
const RETRY_AFTER: u64 = 2_000;
/// A longer pause than this many seconds is not counted as work.
const LONGEST_PAUSE: f64 = 300.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Untouched,
    Saving,
    Saved,
    Submitted,
    /// It is tried again until it works.
    Failed(String),
    SignedOut,
    /// The server holds a version that this one did not grow from.
    Conflict(Box<CorrectionState>),
}

pub struct Saver {
    pub trace: Rc<Trace>,
    pub status: ArcRwSignal<Status>,
    pub review: Option<Review>,
    pub was_submitted: Cell<bool>,
    draft: RefCell<Draft>,
    revision: Cell<u64>,
    /// Counts changes, so that a reply can tell whether more was typed meanwhile.
    changes: Cell<u64>,
    saved_changes: Cell<u64>,
    /// Fingerprints of our texts that may have reached the server without our hearing of it.
    ancestors: RefCell<Vec<u64>>,
    backup_key: String,
    /// How many changes there were when the page began to unload.
    unloading: Cell<Option<u64>>,
    scheduled: Cell<bool>,
    sending: Mutex<()>,
    counted_until: Cell<f64>,
}

impl Saver {
    pub fn new(trace: Rc<Trace>, stored: &CorrectionState) -> Rc<Saver> {
        Rc::new(Saver {
            status: ArcRwSignal::new(resting(stored)),
            review: stored.review.clone(),
            was_submitted: Cell::new(stored.submitted_revision.is_some()),
            draft: RefCell::new(stored.correction.clone().into()),
            revision: Cell::new(stored.revision),
            changes: Cell::new(0),
            saved_changes: Cell::new(0),
            ancestors: RefCell::default(),
            backup_key: backup::new_key(),
            unloading: Cell::new(None),
            scheduled: Cell::new(false),
            sending: Mutex::new(()),
            counted_until: Cell::new(0.0),
            trace,
        })
    }

    /// Starts the clock, and takes up what this browser holds beyond the server's text.
    pub fn start(self: &Rc<Self>, stored: &CorrectionState) {
        self.counted_until.set(js_sys::Date::now());
        for (key, backup) in
            backup::all().into_iter().filter(|(_, backup)| backup.trace_id == self.trace.id)
        {
            let theirs = stored.correction.fingerprint(&self.trace);
            if backup.correction.fingerprint(&self.trace) == theirs {
                backup::remove(&key);
            } else if !self.is_unsaved()
                && emend_domain::apply(&self.trace, &backup.correction).is_ok()
            {
                self.change(|draft, _| *draft = backup.correction.into());
                if backup.base_revision != stored.revision && !backup.ancestors.contains(&theirs) {
                    self.revision.set(backup.base_revision);
                    self.status.set(Status::Conflict(Box::new(stored.clone())));
                }
                backup::remove(&key);
                self.back_up();
            }
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Draft, &Trace) -> T) -> T {
        read(&self.draft.borrow(), &self.trace)
    }

    pub fn change<T>(self: &Rc<Self>, change: impl FnOnce(&mut Draft, &Trace) -> T) -> T {
        let result = change(&mut self.draft.borrow_mut(), &self.trace);
        self.note_change();
        result
    }

    fn note_change(self: &Rc<Self>) {
        self.changes.update(|changes| changes + 1);
        if matches!(
            *self.status.read_untracked(),
            Status::Untouched | Status::Saved | Status::Submitted
        ) {
            self.status.set(Status::Saving);
        }
        self.schedule(SAVE_AFTER);
    }

    pub fn is_unsaved(&self) -> bool {
        self.changes.get() != self.saved_changes.get()
    }

    pub fn changes(&self) -> u64 {
        self.changes.get()
    }

    pub fn is_touched(&self) -> bool {
        self.changes.get() > 0
    }

    /// Whether everything is now safe, on the server or in the browser.
    pub fn back_up(&self) -> bool {
        !self.is_unsaved() || self.write_backup(self.read(Draft::correction))
    }

    /// A reloaded page may have been given its text before a save that is now under way, so the
    /// backup outlives that save.
    pub fn back_up_for_unload(&self) -> bool {
        self.unloading.set(Some(self.changes.get()));
        self.back_up()
    }

    fn write_backup(&self, correction: Correction) -> bool {
        self.remember(&correction);
        let (ancestors, written_at) = (self.ancestors.borrow().clone(), js_sys::Date::now() as u64);
        backup::write(
            &self.backup_key,
            &Backup {
                trace_id: self.trace.id.clone(),
                base_revision: self.revision.get(),
                ancestors,
                written_at,
                correction,
            },
        )
    }

    fn remember(&self, correction: &Correction) {
        let (fingerprint, mut ancestors) =
            (correction.fingerprint(&self.trace), self.ancestors.borrow_mut());
        if !ancestors.contains(&fingerprint) {
            ancestors.push(fingerprint);
        }
    }

    fn schedule(self: &Rc<Self>, delay: u64) {
        if !self.scheduled.replace(true) {
            let saver = self.clone();
            after(delay, move || {
                saver.scheduled.set(false);
                saver.back_up();
                spawn_local(async move { drop(saver.flush().await) });
            });
        }
    }

    /// Saves now, if there is anything to save.
    pub async fn flush(self: &Rc<Self>) -> Result<(), ApiError> {
        let _turn = self.sending.lock().await;
        match self.is_unsaved() && !self.in_conflict() {
            true => self.send(Save::new(0, self.read(Draft::correction))).await.map(drop),
            false => Ok(()),
        }
    }

    pub async fn submit(self: &Rc<Self>, accept_schema_mismatch: bool) -> Result<Saved, ApiError> {
        let _turn = self.sending.lock().await;
        self.send(Save {
            submit: true,
            accept_schema_mismatch,
            ..Save::new(0, self.read(Draft::submission))
        })
        .await
    }

    pub fn in_conflict(&self) -> bool {
        matches!(*self.status.read_untracked(), Status::Conflict(_))
    }

    /// Ends a conflict: whatever the draft holds next is saved on top of the server's `revision`.
    pub fn rebase(self: &Rc<Self>, revision: u64) {
        self.revision.set(revision);
        self.status.set(Status::Saving);
        self.note_change();
    }

    async fn send(self: &Rc<Self>, mut save: Save) -> Result<Saved, ApiError> {
        let (changes, started) = (self.changes.get(), js_sys::Date::now());
        save.seconds =
            ((started - self.counted_until.get()) / 1e3).min(LONGEST_PAUSE).round() as u32;
        self.remember(&save.clone().into_correction());
        let result = self.put(&mut save).await;
        match &result {
            Ok(saved) => {
                self.revision.set(saved.revision);
                self.saved_changes.set(changes);
                self.counted_until.set(
                    (self.counted_until.get() + f64::from(save.seconds) * 1e3).max(started - 1e3),
                );
                self.was_submitted.update(|was| was || saved.submitted);
                self.ancestors.take();
                if self.is_unsaved() {
                    self.status.set(Status::Saving);
                    self.back_up();
                } else {
                    self.status.set(if saved.submitted {
                        Status::Submitted
                    } else {
                        Status::Saved
                    });
                    if self.unloading.get() != Some(changes) {
                        backup::remove(&self.backup_key);
                    }
                }
            }
            Err(error) => self.fail(error, save.submit),
        }
        result
    }

    async fn put(&self, save: &mut Save) -> Result<Saved, ApiError> {
        let path = trace_path(&self.trace.id, "/correction");
        let onward = if save.submit { format!("{path}?next=true") } else { path.clone() };
        loop {
            save.base_revision = self.revision.get();
            let stale = match client::send(Method::PUT, &onward, save).await {
                Err(error) if error.status == 409 => error,
                result => return result,
            };
            let stored: CorrectionState = client::get(&path).await?;
            // It is our own text if a reply was lost, or another tab saved our backup.
            if stored.revision == save.base_revision
                || !self.ancestors.borrow().contains(&stored.correction.fingerprint(&self.trace))
            {
                self.status.set(Status::Conflict(Box::new(stored)));
                return Err(stale);
            }
            self.revision.set(stored.revision);
        }
    }

    fn fail(self: &Rc<Self>, error: &ApiError, was_submission: bool) {
        let refused = matches!(error.status, 400 | 413 | 422);
        match error.status {
            409 => return,
            401 => self.status.set(Status::SignedOut),
            _ if !self.is_unsaved() || refused && was_submission => {}
            _ => self.status.set(Status::Failed(error.to_string())),
        }
        if self.is_unsaved() && (!refused || was_submission) {
            self.schedule(RETRY_AFTER);
        }
    }

    /// After signing in again.
    pub fn resume(self: &Rc<Self>) {
        self.status.set(if self.is_unsaved() { Status::Saving } else { Status::Untouched });
        self.schedule(0);
    }
}

fn resting(stored: &CorrectionState) -> Status {
    match stored.revision {
        0 => Status::Untouched,
        revision if stored.submitted_revision == Some(revision) => Status::Submitted,
        _ => Status::Saved,
    }
}
