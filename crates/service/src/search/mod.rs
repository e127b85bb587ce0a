//! The full-text index. It is built in the background, so that an import does not wait for it.

pub(crate) mod terms;

use std::time::{Duration, Instant};

use emend_domain::Trace;

use crate::store::search;
use crate::{Result, Service};

const CHECK_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// Indexing takes one core, and a twentieth of one while anything else goes on.
const REST_WHEN_BUSY: u32 = 19;
const LONGEST_REST: Duration = Duration::from_secs(2);

impl Service {
    /// Indexes new and replaced traces, whichever process imports them. Ends when the store closes.
    pub async fn keep_search_index(self) {
        let mut activity = 0;
        loop {
            let rest = match self.index_batch(&mut activity).await {
                Ok(rest) => rest,
                Err(_) if self.store.read().is_closed() => return,
                Err(error) => {
                    tracing::warn!(%error, "the search index could not be updated");
                    RETRY_AFTER
                }
            };
            tokio::time::sleep(rest).await;
        }
    }

    /// Says how long to rest afterwards.
    async fn index_batch(&self, activity: &mut i64) -> Result<Duration> {
        let started = Instant::now();
        let readers = self.store.read();
        let others_read = readers.num_idle() < readers.size() as usize;
        let Some(batch) = search::next_batch(readers).await? else { return Ok(CHECK_EVERY) };
        let others_wrote = std::mem::replace(activity, batch.activity) != batch.activity;
        let terms = tokio::task::spawn_blocking(move || -> Result<Vec<_>> {
            let terms = |(seq, body): &(i64, String)| {
                Ok((*seq, terms::of_trace(&serde_json::from_str::<Trace>(body)?)))
            };
            batch.bodies.iter().map(terms).collect()
        });
        let terms = serde_json::to_string(&terms.await??)?;
        self.store.write(async move |db| search::add(db, terms, batch.reach).await).await?;
        let factor = if others_read || others_wrote { REST_WHEN_BUSY } else { 0 };
        Ok((started.elapsed() * factor).min(LONGEST_REST))
    }
}
