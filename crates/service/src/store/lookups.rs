//! The two reads that every save makes. They have connections of their own, so they never wait
//! behind a long query.

use sqlx::SqlitePool;

use super::credentials;
use super::work::{self, Basis};
use crate::batcher::Batcher;
use crate::{Caller, Error, Result};

pub struct Lookups {
    pub(super) pool: SqlitePool,
    callers: Batcher<Vec<u8>, Option<Caller>>,
    bases: Batcher<(String, i64), Option<Basis>>,
}

impl Lookups {
    pub(super) fn start(pool: SqlitePool) -> Lookups {
        let callers = Batcher::start(pool.clone(), |pool, hashes| async move {
            credentials::callers(&pool, &hashes).await
        });
        let bases =
            Batcher::start(
                pool.clone(),
                |pool, keys| async move { work::bases(&pool, &keys).await },
            );
        Lookups { pool, callers, bases }
    }

    /// The holder of the session or token with this hash.
    pub async fn caller(&self, hash: Vec<u8>) -> Result<Option<Caller>> {
        self.callers.call(hash).await
    }

    pub async fn basis(&self, trace_id: &str, user_id: i64) -> Result<Basis> {
        let basis = self.bases.call((trace_id.to_owned(), user_id)).await?;
        basis.ok_or_else(|| Error::no_trace(trace_id))
    }
}
