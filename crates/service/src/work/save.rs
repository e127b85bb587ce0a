//! Saving a draft, and submitting. A save is checked on its own, and written with all that wait.

use std::collections::HashSet;
use std::sync::Arc;

use emend_domain::Config;
use emend_domain::api::work::{Save, Saved};
use emend_domain::config::Assignment;

use super::check::{Checked, check};
use super::queue::{lease_until, obstacle};
use crate::batcher::Batcher;
use crate::store::revisions::Revisions;
use crate::store::work::{self, Work};
use crate::store::{Db, Store};
use crate::{Caller, Error, Result, Service};

pub type Saves = Batcher<Arc<Checked>, Saved>;

impl Service {
    /// Replaces the caller's correction. `Ok` means that it is on disk.
    pub async fn save(&self, caller: &Caller, id: &str, save: Save) -> Result<Saved> {
        let mut basis = self.store.lookups.basis(id, caller.id).await?;
        check_revision(save.base_revision, basis.revision)?;

        // However many saves someone sends at once, they hold one large trace in memory.
        let (turn, body) = match basis.body.take() {
            Some(body) => (None, body),
            None => (Some(self.large_traces.wait(caller).await), self.trace(caller, id).await?),
        };

        let (config, user_id) = (self.config.clone(), caller.id);
        let bytes = body.len() + save.edits.iter().map(|edit| edit.text.len()).sum::<usize>();
        let weight = bytes + 64 * save.changes.len();
        let checked = move || {
            let _turn = turn;
            check(basis, &body, user_id, save, &config.project)
        };
        let checked = Arc::new(self.turns.compute(caller, weight, checked).await?);

        match self.saves.call(checked.clone()).await {
            // A batch fails as a whole, and the cause may be someone else's save.
            Err(error) if !matches!(error, Error::Locked) => {
                Ok(write(&self.store, self.config.clone(), vec![checked]).await?.remove(0))
            }
            outcome => outcome,
        }
    }
}

pub fn start_saves(store: Arc<Store>, config: Arc<Config>) -> Saves {
    Batcher::start((store, config), |(store, config), saves| write(&store, config, saves))
}

fn write(
    store: &Store,
    config: Arc<Config>,
    saves: Vec<Arc<Checked>>,
) -> impl Future<Output = Result<Vec<Saved>>> + use<> {
    store.write(async move |db| {
        let mut replies = Vec::new();
        while replies.len() < saves.len() {
            let group = independent(&saves[replies.len()..], &config.assignment);
            replies.extend(write_group(db, &config.assignment, group).await?);
        }
        Ok(replies)
    })
}

/// The first of `saves`, up to one whose outcome may depend on an earlier one: by the same person,
/// or for the same trace if its places are limited.
fn independent<'a>(saves: &'a [Arc<Checked>], rules: &Assignment) -> &'a [Arc<Checked>] {
    let (mut users, mut traces) = (HashSet::new(), HashSet::new());
    let unlimited = rules.annotators_per_trace.is_none();
    let is_first = |save: &&Arc<Checked>| {
        users.insert(save.user_id) && (unlimited || traces.insert(save.trace_seq))
    };
    &saves[..saves.iter().take_while(is_first).count()]
}

async fn write_group(
    db: &mut Db,
    rules: &Assignment,
    saves: &[Arc<Checked>],
) -> Result<Vec<Saved>> {
    let keys: Vec<_> = saves.iter().map(|save| (save.trace_seq, save.user_id)).collect();
    let mut revisions = Revisions::default();
    let replies = (saves.iter().zip(work::enter_all(db, &keys).await?))
        .map(|(save, work)| decide(save, &work, rules, &mut revisions))
        .collect::<Result<_>>()?;
    revisions.save(db).await?;
    Ok(replies)
}

fn decide(
    save: &Checked,
    work: &Work,
    rules: &Assignment,
    revisions: &mut Revisions,
) -> Result<Saved> {
    check_revision(save.base_revision, work.revision)?;
    if work.content_hash != save.content_hash {
        let cause = "an import has just replaced this trace; open it again";
        return Err(Error::Conflict(cause.into()));
    }
    let obstacle = save.submission.as_ref().and(obstacle(rules, work));
    let submission = save.submission.as_ref().filter(|_| obstacle.is_none());
    match submission {
        Some(submission) => revisions.submit(work, submission, save.seconds),
        None => {
            revisions.draft(work, save.draft.as_deref(), save.seconds, lease_until(rules, work))
        }
    }
    let message =
        obstacle.map(|cause| format!("Not submitted: {cause}. Your text is kept as a draft."));
    Ok(Saved { revision: work.revision + 1, submitted: submission.is_some(), message, next: None })
}

fn check_revision(base: u64, latest: u64) -> Result<()> {
    if latest == base {
        return Ok(());
    }
    Err(Error::Conflict(format!(
        "base_revision is {base}, but this correction is at revision {latest}; read it again before saving"
    )))
}
