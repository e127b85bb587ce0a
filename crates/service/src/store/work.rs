//! One person's work on one trace: its revision, lease and skip note.

use serde::{Deserialize, Deserializer};
use sqlx::types::Json;
use sqlx::{FromRow, Row};

use super::Db;
use crate::{Result, clock};

/// A row of `work` as it stood when it was entered.
#[derive(Deserialize)]
pub struct Work {
    pub id: i64,
    /// 0 if nothing was ever saved.
    pub revision: u64,
    #[serde(deserialize_with = "flag")]
    pub submitted: bool,
    #[serde(deserialize_with = "flag")]
    pub skipped: bool,
    /// The person holds one of the trace's places, or one is free.
    #[serde(deserialize_with = "flag")]
    pub has_room: bool,
    /// How many traces the person has submitted.
    pub done: i64,
    pub content_hash: String,
}

fn flag<'de, D: Deserializer<'de>>(number: D) -> Result<bool, D::Error> {
    Ok(u8::deserialize(number)? != 0)
}

/// Finds or makes the row of each trace's `seq` and user's id. If a trace is full, lapsed leases
/// give up their places first.
pub async fn enter_all(db: &mut Db, keys: &[(i64, i64)]) -> Result<Vec<Work>> {
    let all = find_or_make(db, keys).await?;
    if all.iter().all(|work| work.has_room) {
        return Ok(all);
    }
    end_lapsed_leases(db).await?;
    find_or_make(db, keys).await
}

pub async fn enter(db: &mut Db, trace_seq: i64, user_id: i64) -> Result<Work> {
    Ok(enter_all(db, &[(trace_seq, user_id)]).await?.remove(0))
}

/// They come as one row, since each row would wake this thread while the write lock is held.
async fn find_or_make(db: &mut Db, keys: &[(i64, i64)]) -> Result<Vec<Work>> {
    let query = sqlx::query_scalar(
        "INSERT INTO work (trace_seq, user_id, updated_at)
         SELECT value ->> 0, value ->> 1, $2 FROM jsonb_each($1) WHERE TRUE ON CONFLICT DO NOTHING;
         SELECT json_group_array(json_array(work.id, revision, submission_id IS NOT NULL, work.skipped,
                                            seated OR lane IS NOT NULL, done, content_hash) ORDER BY key)
         FROM jsonb_each($1) CROSS JOIN work ON trace_seq = value ->> 0 AND user_id = value ->> 1
         JOIN queue USING (trace_seq) JOIN progress USING (user_id) JOIN traces ON seq = trace_seq",
    );
    let Json(all) = query.bind(Json(keys)).bind(clock::now()).fetch_one(db).await?;
    Ok(all)
}

pub async fn end_lapsed_leases(db: &mut Db) -> Result<()> {
    let query = sqlx::query("UPDATE work SET lease_until = NULL WHERE lease_until <= $1");
    query.bind(clock::now()).execute(db).await?;
    Ok(())
}

const LARGE_BYTES: u32 = 1 << 20;

/// What a save is checked against.
#[derive(FromRow)]
pub struct Basis {
    pub trace_seq: i64,
    pub content_hash: String,
    pub revision: u64,
    /// The latest submission, a `Correction` as JSON.
    pub submitted: Option<String>,
    /// A `Trace` as JSON, unless it is large.
    pub body: Option<String>,
}

/// For each trace's id and user's id.
pub async fn bases(db: &mut Db, keys: &[(String, i64)]) -> Result<Vec<Option<Basis>>> {
    let query = sqlx::query(
        "SELECT key, seq AS trace_seq, content_hash, coalesce(work.revision, 0) AS revision,
                correction AS submitted, iif(octet_length(body) <= $2, body, NULL) AS body
         FROM jsonb_each($1) CROSS JOIN traces ON traces.id = value ->> 0
         JOIN trace_bodies ON trace_bodies.trace_seq = seq
         LEFT JOIN work ON work.trace_seq = seq AND work.user_id = value ->> 1
         LEFT JOIN submissions ON submissions.id = submission_id",
    );
    let mut bases = Vec::from_iter(keys.iter().map(|_| None));
    for row in query.bind(Json(keys)).bind(LARGE_BYTES).fetch_all(db).await? {
        bases[row.try_get::<u32, _>("key")? as usize] = Some(Basis::from_row(&row)?);
    }
    Ok(bases)
}

pub async fn lease(db: &mut Db, work: &Work, until: Option<i64>) -> Result<()> {
    let query = sqlx::query("UPDATE work SET lease_until = $2 WHERE id = $1");
    query.bind(work.id).bind(until).execute(db).await?;
    Ok(())
}

pub async fn skip(db: &mut Db, work: &Work, note: &str) -> Result<()> {
    let query = sqlx::query(
        "UPDATE work SET skip_note = $2, lease_until = NULL, updated_at = $3 WHERE id = $1",
    );
    query.bind(work.id).bind(note).bind(clock::now()).execute(db).await?;
    Ok(())
}
