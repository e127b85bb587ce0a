//! What an annotator does: take a trace, save and submit a correction, and come back to it.

mod check;
mod guidelines;
mod onward;
mod queue;
mod save;

use emend_domain::api::work::{CorrectionState, Version, WorkFilter, WorkList};

pub(crate) use save::{Saves, start_saves};

use crate::store::own_work::{self, Listing};
use crate::store::traces;
use crate::{Caller, Result, Service};

const PAGE: u32 = 50;
const MOST_SENT_BACK: u32 = 500;

impl Service {
    /// A `Trace` as JSON, exactly as it is stored.
    pub async fn trace(&self, _: &Caller, id: &str) -> Result<String> {
        traces::body(self.store.read(), id).await
    }

    /// The caller's draft or, if there is none, what they submitted.
    pub async fn correction(&self, caller: &Caller, id: &str) -> Result<CorrectionState> {
        let seq = traces::seq(self.store.read(), id).await?;
        own_work::standing(self.store.read(), seq, caller.id).await?.into_state()
    }

    /// Every version that the caller has submitted, latest first.
    pub async fn versions(&self, caller: &Caller, id: &str) -> Result<Vec<Version>> {
        let seq = traces::seq(self.store.read(), id).await?;
        own_work::versions(self.store.read(), seq, caller.id).await
    }

    pub async fn own_work(
        &self,
        caller: &Caller,
        filter: Option<WorkFilter>,
        before: Option<i64>,
    ) -> Result<WorkList> {
        let list = |sent_back, filter, limit| {
            let listing = Listing { user_id: caller.id, sent_back, filter, before, limit };
            own_work::list(self.store.read(), listing)
        };
        let sent_back = match before {
            None => list(true, None, MOST_SENT_BACK).await?,
            Some(_) => Vec::new(),
        };
        let mut page = list(false, filter, PAGE + 1).await?;
        let more = page.len() > PAGE as usize;
        page.truncate(PAGE as usize);
        let next = page.last().filter(|_| more).map(|(position, _)| *position);
        let items = |rows: Vec<_>| rows.into_iter().map(|(_, item)| item).collect();
        Ok(WorkList { sent_back: items(sent_back), items: items(page), next })
    }
}
