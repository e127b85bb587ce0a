//! Filling the full-text index.

use futures::TryStreamExt;
use sqlx::SqlitePool;
use sqlx::types::Json;

use super::Db;
use crate::Result;

/// A batch holds the write lock for a few milliseconds.
const BATCH_TRACES: i64 = 128;
const BATCH_BYTES: u64 = 256 * 1024;

pub struct Batch {
    /// The `seq` of each trace, and the trace as JSON.
    pub bodies: Vec<(i64, String)>,
    pub reach: Reach,
    /// Grows whenever traces are imported, handed out or submitted.
    pub activity: i64,
}

/// The last new trace and the last row of the backlog that a batch covers; 0 for none.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    seq: i64,
    backlog: i64,
}

/// Replaced traces first, then new ones.
pub async fn next_batch(readers: &SqlitePool) -> Result<Option<Batch>> {
    let db = &mut *readers.begin().await?;
    let (mut seqs, mut bytes, mut reach) = (Vec::new(), 0, Reach::default());
    let mut waiting = sqlx::query_as::<_, (i64, i64, u64)>(
        "SELECT id, trace_seq, octet_length(body) FROM search_backlog JOIN trace_bodies USING (trace_seq)
         ORDER BY id LIMIT +$1;
         SELECT 0, trace_seq, octet_length(body) FROM trace_bodies
         WHERE trace_seq > (SELECT through FROM search_progress) ORDER BY trace_seq LIMIT +$1",
    )
    .bind(BATCH_TRACES)
    .fetch(&mut *db);
    while bytes < BATCH_BYTES
        && let Some((backlog, seq, length)) = waiting.try_next().await?
    {
        match backlog {
            0 => reach.seq = seq,
            _ => reach.backlog = backlog,
        }
        seqs.push(seq);
        bytes += length;
    }
    drop(waiting);
    if seqs.is_empty() {
        return Ok(None);
    }
    let bodies = sqlx::query_as(
        "SELECT trace_seq, body FROM trace_bodies WHERE trace_seq IN (SELECT value FROM json_each($1))",
    );
    let bodies = bodies.bind(Json(&seqs)).fetch_all(&mut *db).await?;
    let activity = sqlx::query_scalar(
        "SELECT (SELECT max(seq) FROM traces) + coalesce((SELECT max(id) FROM work), 0)
              + coalesce((SELECT max(id) FROM submissions), 0)",
    );
    Ok(Some(Batch { bodies, reach, activity: activity.fetch_one(db).await? }))
}

/// `terms` is a JSON array of `[seq, terms]`.
pub async fn add(db: &mut Db, terms: String, reach: Reach) -> Result<()> {
    let query = sqlx::query(
        "INSERT OR REPLACE INTO search (rowid, terms) SELECT value ->> 0, value ->> 1 FROM json_each($1);
         UPDATE search_progress SET through = max(through, $2);
         DELETE FROM search_backlog WHERE id <= $3",
    );
    query.bind(terms).bind(reach.seq).bind(reach.backlog).execute(db).await?;
    Ok(())
}

/// How many traces are waiting to be indexed.
pub async fn unindexed(db: &mut Db) -> Result<u64> {
    let query = sqlx::query_scalar(
        "SELECT coalesce((SELECT max(seq) FROM traces), 0) - through
              + (SELECT count(DISTINCT trace_seq) FROM search_backlog WHERE trace_seq <= through)
         FROM search_progress",
    );
    Ok(query.fetch_one(db).await?)
}
