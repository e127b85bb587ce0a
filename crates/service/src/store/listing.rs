//! Finding traces for the list. A set of them comes as one row of JSON, since handing thousands of
//! rows between threads would take longer than finding them.

use emend_domain::api::dashboard::{Listed, ListedWork};
use sqlx::QueryBuilder;
use sqlx::types::Json;

use super::{Db, variant};
use crate::Result;

/// The tags from the first to the second. No piece of work may have two of them.
pub type Tags = (String, String);

/// For each sheet from `first_block` on, its block and the bits of the work that has a tag from
/// each of `wanted`.
pub async fn tagged(db: &mut Db, wanted: &[Tags], first_block: usize) -> Result<Vec<(usize, u64)>> {
    let mut sql = QueryBuilder::new("SELECT json_group_array(json_array(block, -1");
    for (first, last) in wanted {
        sql.push(
            " & (SELECT coalesce(sum(bits), 0) FROM marks
                 WHERE block = sheets.block AND nth = sheets.nth AND tag BETWEEN ",
        );
        sql.push_bind(first).push(" AND ").push_bind(last).push(")");
    }
    sql.push(")) FROM sheets WHERE block >= ").push_bind(first_block as i64);
    let Json::<Vec<(usize, i64)>>(sheets) = sql.build_query_scalar().fetch_one(db).await?;
    Ok(sheets.into_iter().map(|(block, bits)| (block, bits.cast_unsigned())).collect())
}

/// The traces that an FTS5 query finds.
pub async fn found(db: &mut Db, query: &str) -> Result<Vec<usize>> {
    let seqs =
        sqlx::query_scalar("SELECT json_group_array(rowid) FROM search WHERE search MATCH $1");
    let Json(seqs) = seqs.bind(query).fetch_one(db).await?;
    Ok(seqs)
}

pub async fn count_found(db: &mut Db, query: &str) -> Result<u64> {
    let count = sqlx::query_scalar("SELECT count(*) FROM search WHERE search MATCH $1");
    Ok(count.bind(query).fetch_one(db).await?)
}

pub async fn page_found(db: &mut Db, query: &str, skip: u64, take: u64) -> Result<Vec<usize>> {
    let seqs = sqlx::query_scalar(
        "SELECT rowid FROM search WHERE search MATCH $1 ORDER BY rowid LIMIT $3 OFFSET $2",
    );
    let seqs: Vec<i64> = seqs.bind(query).bind(skip as i64).bind(take as i64).fetch_all(db).await?;
    Ok(seqs.into_iter().map(|seq| seq as usize).collect())
}

/// The traces with at least so many annotators and disagreements between them.
pub async fn covered(db: &mut Db, annotators: u32, disagreements: u32) -> Result<Vec<usize>> {
    let seqs = sqlx::query_scalar(
        "SELECT json_group_array(trace_seq) FROM coverage WHERE annotators >= $1 AND disagreements >= $2",
    );
    let Json(seqs) = seqs.bind(annotators).bind(disagreements).fetch_one(db).await?;
    Ok(seqs)
}

/// `seqs` must be in order.
pub async fn rows(db: &mut Db, seqs: &[usize]) -> Result<Vec<Listed>> {
    let list = serde_json::to_string(seqs)?;
    let traces = sqlx::query_as(
        "SELECT traces.id, task, step_count FROM json_each($1) CROSS JOIN traces ON seq = value",
    );
    let listed = |(id, task, steps)| Listed { id, task, steps, work: Vec::new() };
    let mut traces: Vec<_> =
        traces.bind(&list).fetch_all(&mut *db).await?.into_iter().map(listed).collect();
    let work = sqlx::query_as::<_, (u32, _, _, Option<String>, _, _)>(
        "SELECT key, name, edited, verdict, work_id IS NOT NULL, iif(skipped, skip_note, NULL)
         FROM json_each($1) CROSS JOIN work ON work.trace_seq = value
         JOIN users ON users.id = work.user_id
         LEFT JOIN submissions ON submissions.id = submission_id LEFT JOIN drafts ON work_id = work.id
         WHERE finished OR work_id IS NOT NULL ORDER BY name",
    );
    for (row, annotator, edited, verdict, draft, skip_note) in
        work.bind(&list).fetch_all(db).await?
    {
        let verdict = verdict.as_deref().map(variant).transpose()?;
        traces[row as usize].work.push(ListedWork { annotator, edited, verdict, draft, skip_note });
    }
    Ok(traces)
}
