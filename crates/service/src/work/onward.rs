//! Two things in one request, where the editor would otherwise wait for each in turn.

use emend_domain::api::work::{Handout, Save, Saved};

use crate::store::traces;
use crate::{Caller, Result, Service};

impl Service {
    /// Saves and, if that submits the trace, hands out the next. A failure to hand one out must
    /// not hide that the save worked, so it only leaves `next` empty.
    pub async fn save_and_go_on(&self, caller: &Caller, id: &str, save: Save) -> Result<Saved> {
        let mut saved = self.save(caller, id, save).await?;
        if saved.submitted {
            saved.next = self.next(caller).await.ok().flatten().map(Box::new);
        }
        Ok(saved)
    }

    /// The trace named `id`, or else the caller's next, with its JSON if that has at most `most_bytes`.
    pub async fn opening(
        &self,
        caller: &Caller,
        id: Option<&str>,
        most_bytes: u32,
    ) -> Result<Option<(Handout, Option<String>)>> {
        let handout = match id {
            Some(id) => Some(self.open_trace(caller, id).await?),
            None => self.next(caller).await?,
        };
        let Some(handout) = handout else { return Ok(None) };
        let trace = traces::body_within(self.store.read(), &handout.id, most_bytes).await?;
        Ok(Some((handout, trace)))
    }
}
