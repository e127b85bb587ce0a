//! Handing out traces. Every decision is made under the write lock, so counts are exact however
//! many people ask at once.

use emend_domain::api::work::{Handout, Progress};
use emend_domain::config::Assignment;

use crate::store::queue::{self, Search};
use crate::store::work::{self, Work};
use crate::store::{Db, own_work, traces};
use crate::{Caller, Result, Service, clock, text};

const NOTE_CHARS: usize = 2000;

impl Service {
    /// The trace in the caller's hands, else one that was sent back to them, else a new one.
    pub async fn next(&self, caller: &Caller) -> Result<Option<Handout>> {
        let (config, user_id) = (self.config.clone(), caller.id);
        let chosen = self.store.write(async move |db| {
            let rules = &config.assignment;
            work::end_lapsed_leases(db).await?;
            let hands = queue::hands(db, user_id).await?;
            let may_take = within_quota(rules, hands.done);
            let mut seq = hands.current.filter(|_| may_take).or(hands.sent_back);
            if seq.is_none() && may_take {
                let turn = hands.done + hands.skipped;
                seq = Search { user_id, strategy: rules.strategy, turn }.take(db).await?;
            }
            if let Some(seq) = seq {
                hand(db, rules, seq, user_id).await?;
            }
            Ok(seq)
        });
        match chosen.await? {
            Some(seq) => Ok(Some(self.handout(caller, seq).await?)),
            None => Ok(None),
        }
    }

    /// A trace of the caller's choosing, leased to them if it has room.
    pub async fn open_trace(&self, caller: &Caller, id: &str) -> Result<Handout> {
        let seq = traces::seq(self.store.read(), id).await?;
        let (config, user_id) = (self.config.clone(), caller.id);
        self.store.write(async move |db| hand(db, &config.assignment, seq, user_id).await).await?;
        self.handout(caller, seq).await
    }

    /// Gives a trace back without a verdict. The draft, and anything submitted, is kept.
    pub async fn skip(&self, caller: &Caller, id: &str, note: &str) -> Result<()> {
        let note = text::at_most("note", note, NOTE_CHARS)?;
        let (seq, user_id) = (traces::seq(self.store.read(), id).await?, caller.id);
        let skipped = self.store.write(async move |db| {
            let work = work::enter(db, seq, user_id).await?;
            work::skip(db, &work, &note).await
        });
        skipped.await
    }

    pub async fn progress(&self, caller: &Caller) -> Result<Progress> {
        let counts = queue::counts(self.store.read(), caller.id).await?;
        let quota = self.config.assignment.quota.map_or(u64::MAX, u64::from);
        let total = (counts.done + counts.open).min(quota).max(counts.done);
        Ok(Progress { done: counts.done, skipped: counts.skipped, total, last: counts.last })
    }

    async fn handout(&self, caller: &Caller, seq: i64) -> Result<Handout> {
        let progress = self.progress(caller).await?;
        let mut db = self.store.read().acquire().await?;
        let standing = own_work::standing(&mut *db, seq, caller.id).await?;
        let search = Search {
            user_id: caller.id,
            strategy: self.config.assignment.strategy,
            turn: (progress.done + progress.skipped + 1) as i64,
        };
        let upcoming = match progress.done < progress.total {
            true => search.foresee(&mut db, seq).await?,
            false => None,
        };
        Ok(Handout {
            id: standing.id.clone(),
            content_hash: standing.content_hash.clone(),
            previous: standing.previous.clone(),
            correction: standing.into_state()?,
            progress,
            upcoming,
        })
    }
}

async fn hand(db: &mut Db, rules: &Assignment, seq: i64, user_id: i64) -> Result<()> {
    let work = work::enter(db, seq, user_id).await?;
    work::lease(db, &work, lease_until(rules, &work)).await
}

fn within_quota(rules: &Assignment, done: i64) -> bool {
    rules.quota.is_none_or(|quota| done < quota.into())
}

/// Why the person may not submit this trace, if they may not.
pub(super) fn obstacle(rules: &Assignment, work: &Work) -> Option<&'static str> {
    if work.submitted {
        None
    } else if !within_quota(rules, work.done) {
        Some("you have reached your quota")
    } else {
        (!work.has_room).then_some("this trace already has all its annotators")
    }
}

/// The end of the lease that opening or typing takes. Submitted work needs none, and a save that
/// arrives after a skip must not take the trace back.
pub(super) fn lease_until(rules: &Assignment, work: &Work) -> Option<i64> {
    let wanted = !work.submitted && !work.skipped;
    (wanted && obstacle(rules, work).is_none()).then(|| clock::after(rules.lease))
}
