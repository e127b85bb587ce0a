//! Finding one trace.

use super::Reader;
use crate::{Error, Result};

pub async fn seq(db: impl Reader<'_>, id: &str) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT seq FROM traces WHERE id = $1");
    query.bind(id).fetch_optional(db).await?.ok_or_else(|| Error::no_trace(id))
}

/// A `Trace` as JSON.
pub async fn body(db: impl Reader<'_>, id: &str) -> Result<String> {
    body_within(db, id, u32::MAX).await?.ok_or_else(|| Error::no_trace(id))
}

/// SQLite knows a body's size without reading it.
pub async fn body_within(db: impl Reader<'_>, id: &str, most_bytes: u32) -> Result<Option<String>> {
    let query = sqlx::query_scalar(
        "SELECT body FROM traces JOIN trace_bodies ON trace_seq = seq
         WHERE id = +$1 AND octet_length(body) <= +$2",
    );
    Ok(query.bind(id).bind(most_bytes).fetch_optional(db).await?)
}
