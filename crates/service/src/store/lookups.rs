//! The two reads that every save makes. Each has a connection of its own, so it never waits behind
//! a long query, nor for the ping that a pool sends after each use.

use std::sync::Arc;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};

use super::work::{self, Basis};
use super::{Db, credentials};
use crate::batcher::Batcher;
use crate::{Caller, Error, Result};

pub struct Lookups {
    connections: [Shared; 2],
    callers: Batcher<Vec<u8>, Option<Caller>>,
    bases: Batcher<(String, i64), Option<Basis>>,
}

impl Lookups {
    pub(super) async fn start(options: &SqliteConnectOptions) -> Result<Lookups> {
        let connections = [Shared::open(options).await?, Shared::open(options).await?];
        let callers = Batcher::start(connections[0].clone(), |db, hashes| async move {
            credentials::callers(&mut *db.lock().await?, &hashes).await
        });
        let bases = Batcher::start(connections[1].clone(), |db, keys| async move {
            work::bases(&mut *db.lock().await?, &keys).await
        });
        Ok(Lookups { connections, callers, bases })
    }

    /// The holder of the session or token with this hash.
    pub async fn caller(&self, hash: Vec<u8>) -> Result<Option<Caller>> {
        self.callers.call(hash).await
    }

    pub async fn basis(&self, trace_id: &str, user_id: i64) -> Result<Basis> {
        let basis = self.bases.call((trace_id.to_owned(), user_id)).await?;
        basis.ok_or_else(|| Error::no_trace(trace_id))
    }

    pub(super) async fn close(&self) {
        for Shared(db) in &self.connections {
            if let Some(db) = db.lock().await.take() {
                db.close().await.ok();
            }
        }
    }
}

/// A connection, until it is closed.
#[derive(Clone)]
struct Shared(Arc<Mutex<Option<Db>>>);

impl Shared {
    async fn open(options: &SqliteConnectOptions) -> Result<Shared> {
        Ok(Shared(Mutex::new(Some(options.connect().await?)).into()))
    }

    async fn lock(&self) -> Result<MappedMutexGuard<'_, Db>> {
        let db = MutexGuard::try_map(self.0.lock().await, Option::as_mut);
        Ok(db.map_err(|_| sqlx::Error::PoolClosed)?)
    }
}
