//! Takes over the work that people did in Potato. Its files are only read.

use std::collections::HashSet;

use emend_domain::Trace;
use emend_domain::api::accounts::Role;
use emend_formats::input::{Input, Remarks};
use emend_formats::potato::{self, State, Work};

use super::{origin, shown, stamp};
use crate::store::import::{self, ReadFile};
use crate::store::revisions::{Revisions, Submission};
use crate::store::{traces, users, work};
use crate::{Caller, Error, Result, Service};

/// Few enough that saves hardly wait for the write.
const WRITE_CORRECTIONS: usize = 64;

#[derive(Debug, Default)]
pub struct PotatoReport {
    pub submitted: u64,
    pub drafts: u64,
    /// Those whose work was imported just now.
    pub annotators: Vec<String>,
    pub notes: Vec<String>,
}

struct Prepared {
    trace_seq: i64,
    seconds: u32,
    text: Text,
    notes: Vec<String>,
}

enum Text {
    Submitted(Submission),
    /// A `Correction` as JSON.
    Draft(String),
}

impl Service {
    /// Never replaces what someone has saved in emend, so it is safe to run again. An annotator
    /// who has no account gets one without a password, which keeps the name from being registered.
    pub async fn import_potato_state(&self, caller: &Caller) -> Result<PotatoReport> {
        caller.require(Role::Admin)?;
        let known = import::read_files(self.store.read()).await?;
        let (mut report, mut notes) = (PotatoReport::default(), Remarks::default());
        for path in potato::state_files(&self.config.output_dir)? {
            let input = Input::file(path.clone())?;
            let name = origin(&input, &self.config).source;
            let stamp = stamp(&input, &"Potato's state").unwrap_or_default();
            if known.get(&name).is_some_and(|file| file.stamp == stamp) {
                continue;
            }
            let file = shown(&path);
            let (state, mut is_whole) =
                match tokio::task::spawn_blocking(move || State::read(&input.path)).await? {
                    Ok(state) => (state, true),
                    Err(error) => {
                        notes.add(&file, 0, &format!("not imported: {error}"));
                        (State { annotator: potato::folder_name(&path), work: Vec::new() }, false)
                    }
                };
            let annotator = state.annotator.clone();
            let user =
                self.store.write(async move |db| users::ensure(db, &annotator).await).await?;
            let before = report.submitted + report.drafts;
            for chunk in state.work.chunks(WRITE_CORRECTIONS) {
                let mut prepared = Vec::new();
                for work in chunk {
                    match self.prepare(work).await {
                        Err(Error::NotFound(cause)) => {
                            let text = format!("{cause}; its work is imported once there is");
                            notes.add_of_kind("no trace", &file, 0, &text);
                            is_whole = false;
                        }
                        other => prepared.extend(other?),
                    }
                }
                for (is_draft, remarks) in self.save_recovered(user, prepared).await? {
                    *if is_draft { &mut report.drafts } else { &mut report.submitted } += 1;
                    remarks.iter().for_each(|remark| notes.add(&file, 0, remark));
                }
            }
            if report.submitted + report.drafts > before {
                report.annotators.push(state.annotator);
            }
            if is_whole {
                let file = ReadFile { name, stamp, refused: 0 };
                self.store.write(async move |db| import::mark_read(db, &file).await).await?;
            }
        }
        Ok(PotatoReport { notes: notes.into_list(), ..report })
    }

    async fn prepare(&self, work: &Work) -> Result<Option<Prepared>> {
        let id = &work.trace_id;
        let trace_seq = traces::seq(self.store.read(), id).await?;
        let trace: Trace = serde_json::from_str(&traces::body(self.store.read(), id).await?)?;
        let Some(found) = work.recover(&trace, &self.config.project) else { return Ok(None) };
        let mut notes: Vec<String> =
            found.left_out.iter().map(|part| format!("{id:?}: left out: {part}")).collect();
        let text = match found.draft_because {
            None => Text::Submitted(Submission::measure(&trace, &found.correction)?),
            Some(cause) => {
                notes.push(format!("{id:?} comes in as a draft: {cause}"));
                Text::Draft(serde_json::to_string(&found.correction)?)
            }
        };
        Ok(Some(Prepared { trace_seq, seconds: work.seconds, text, notes }))
    }

    /// For each that was saved: whether as a draft, and its notes.
    async fn save_recovered(
        &self,
        user: i64,
        prepared: Vec<Prepared>,
    ) -> Result<Vec<(bool, Vec<String>)>> {
        let write = self.store.write(async move |db| {
            let keys: Vec<_> = prepared.iter().map(|one| (one.trace_seq, user)).collect();
            let entered = work::enter_all(db, &keys).await?;
            let (mut revisions, mut saved) = (Revisions::default(), Vec::new());
            let mut met = HashSet::new();
            for (Prepared { seconds, text, notes, .. }, work) in prepared.into_iter().zip(entered) {
                if work.revision > 0 || !met.insert(work.id) {
                    continue;
                }
                match &text {
                    Text::Submitted(submission) => revisions.submit(&work, submission, seconds),
                    Text::Draft(json) => revisions.draft(&work, Some(json), seconds, None),
                }
                saved.push((matches!(text, Text::Draft(_)), notes));
            }
            revisions.save(db).await?;
            Ok(saved)
        });
        write.await
    }
}
