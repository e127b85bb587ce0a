//! Adding traces, and remembering which files they came from.

use std::collections::HashMap;

use emend_formats::input::Entry;
use sqlx::QueryBuilder;
use sqlx::types::Json;

use super::{Db, Reader};
use crate::Result;

/// A trace that has an id.
#[derive(Clone, sqlx::FromRow)]
pub struct Holder {
    pub id: String,
    pub seq: i64,
    pub content_hash: String,
    pub source: String,
    /// Whether anyone has had it in their hands.
    pub handed: bool,
}

/// A file that was read to its end.
#[derive(Clone, sqlx::FromRow)]
pub struct ReadFile {
    pub name: String,
    pub stamp: String,
    pub refused: i64,
}

pub async fn holders(db: &mut Db, ids: &[&str]) -> Result<Vec<Holder>> {
    let query = sqlx::query_as(
        "SELECT traces.id, seq, content_hash, source,
                EXISTS (SELECT 1 FROM work WHERE trace_seq = seq) AS handed
         FROM json_each($1) AS wanted CROSS JOIN traces ON traces.id = wanted.value",
    );
    Ok(query.bind(Json(ids)).fetch_all(db).await?)
}

pub async fn last_seq(db: &mut Db) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT coalesce(max(seq), 0) FROM traces").fetch_one(db).await?)
}

/// Two statements for the whole batch, as each one costs a trip to the connection's thread.
pub async fn insert(db: &mut Db, traces: &[(Holder, Entry)]) -> Result<()> {
    if traces.is_empty() {
        return Ok(());
    }
    let mut rows =
        QueryBuilder::new("INSERT INTO traces (seq, id, content_hash, source, step_count, task) ");
    rows.push_values(traces, |mut row, (holder, entry)| {
        row.push_bind(holder.seq).push_bind(&holder.id).push_bind(&holder.content_hash);
        row.push_bind(&holder.source).push_bind(entry.steps as i64).push_bind(&entry.task);
    });
    rows.build().persistent(false).execute(&mut *db).await?;
    let mut bodies = QueryBuilder::new("INSERT INTO trace_bodies (trace_seq, body) ");
    bodies.push_values(traces, |mut row, (holder, entry)| {
        row.push_bind(holder.seq).push_bind(entry.json());
    });
    bodies.build().persistent(false).execute(db).await?;
    Ok(())
}

pub async fn replace(db: &mut Db, seq: i64, entry: &Entry) -> Result<()> {
    sqlx::query(
        "UPDATE trace_bodies SET body = $2 WHERE trace_seq = $1;
         UPDATE traces SET content_hash = $3, step_count = $4, task = $5 WHERE seq = $1",
    )
    .bind(seq)
    .bind(entry.json())
    .bind(&entry.content_hash)
    .bind(entry.steps as i64)
    .bind(&entry.task)
    .execute(db)
    .await?;
    Ok(())
}

/// By name.
pub async fn read_files(db: impl Reader<'_>) -> Result<HashMap<String, ReadFile>> {
    let files: Vec<ReadFile> =
        sqlx::query_as("SELECT name, stamp, refused FROM sources").fetch_all(db).await?;
    Ok(files.into_iter().map(|file| (file.name.clone(), file)).collect())
}

pub async fn mark_read(db: &mut Db, file: &ReadFile) -> Result<()> {
    let query = sqlx::query("REPLACE INTO sources (name, stamp, refused) VALUES ($1, $2, $3)");
    query.bind(&file.name).bind(&file.stamp).bind(file.refused).execute(db).await?;
    Ok(())
}

pub async fn has_traces(db: impl Reader<'_>) -> Result<bool> {
    Ok(sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM traces)").fetch_one(db).await?)
}
