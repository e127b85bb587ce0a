//! Reading the project as it stood at one moment, a batch at a time and with no open transaction.

use emend_domain::api::review::{Review, Verdict};
use emend_exports::Submission;
use sqlx::query::QueryAs;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Sqlite, SqlitePool};

use super::{Reader, variant};
use crate::Result;

/// A batch ends with the trace that takes it past this, which is what keeps memory flat.
const BATCH_BYTES: i64 = 384 << 10;

/// Whose work, and from when.
pub struct Filter {
    /// A JSON list of names; `None` for everyone.
    pub annotators: Option<String>,
    pub since: i64,
    pub until: i64,
}

/// The moment that an export sees.
#[derive(sqlx::FromRow)]
pub struct Moment {
    last_submission: i64,
    last_review: i64,
    pub drafts: u64,
}

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub trace_seq: i64,
    /// A `Trace` as JSON.
    pub body: String,
    annotator: String,
    correction: String,
    held: bool,
    verdict: Option<String>,
    reviewer: Option<String>,
    comment: Option<String>,
}

impl Stored {
    pub fn submission(&self) -> Result<Submission> {
        let verdict: Option<Verdict> = self.verdict.as_deref().map(variant).transpose()?;
        Ok(Submission {
            annotator: self.annotator.clone(),
            correction: serde_json::from_str(&self.correction)?,
            review: verdict.map(|verdict| Review {
                verdict,
                reviewer: self.reviewer.clone().unwrap_or_default(),
                comment: self.comment.clone().unwrap_or_default(),
            }),
            held_back: verdict.map_or(self.held, |verdict| verdict != Verdict::Approved),
        })
    }
}

/// Each account's name, and whether it has submitted anything.
pub async fn people(db: impl Reader<'_>) -> Result<Vec<(String, bool)>> {
    let query = "SELECT name, done > 0 FROM users JOIN progress ON user_id = id ORDER BY name";
    Ok(sqlx::query_as(query).fetch_all(db).await?)
}

macro_rules! by_chosen_people {
    () => {
        "($1 IS NULL OR user_id IN (SELECT id FROM users WHERE name IN (SELECT value FROM json_each($1))))"
    };
}

/// The submissions `s` that were current at submission `$4`, on traces after `$5`.
macro_rules! chosen {
    () => {
        concat!(
            by_chosen_people!(),
            " AND submitted_at BETWEEN $2 AND $3 AND s.trace_seq > $5
              AND +s.id <= $4 AND (superseded_by IS NULL OR superseded_by > $4)"
        )
    };
}

impl Filter {
    fn query<'q, T>(&'q self, sql: &'static str) -> QueryAs<'q, Sqlite, T, SqliteArguments>
    where
        T: for<'r> sqlx::FromRow<'r, sqlx::sqlite::SqliteRow>,
    {
        sqlx::query_as(sql).bind(&self.annotators).bind(self.since).bind(self.until)
    }

    pub async fn now(&self, db: impl Reader<'_>) -> Result<Moment> {
        let query = self.query(concat!(
            "SELECT (SELECT coalesce(max(id), 0) FROM submissions) AS last_submission,
                    (SELECT coalesce(max(id), 0) FROM reviews) AS last_review,
                    count(*) AS drafts
             FROM drafts CROSS JOIN work ON work.id = work_id
             WHERE updated_at BETWEEN $2 AND $3 AND ",
            by_chosen_people!(),
        ));
        Ok(query.fetch_one(db).await?)
    }

    /// The submissions of the next few traces, in import order and then by annotator.
    pub async fn batch(&self, db: &SqlitePool, moment: &Moment, after: i64) -> Result<Vec<Stored>> {
        let end = self.query(concat!(
            "SELECT coalesce(max(seq), 0) FROM (
                 SELECT seq, sum(bytes) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - bytes AS before
                 FROM (SELECT s.trace_seq AS seq, octet_length(body) + octet_length(correction) AS bytes
                       FROM submissions s CROSS JOIN trace_bodies b ON b.trace_seq = s.trace_seq
                       WHERE ",
            chosen!(),
            " ORDER BY s.trace_seq LIMIT 96))
             WHERE before < $6",
        ));
        let end = end.bind(moment.last_submission).bind(after).bind(BATCH_BYTES);
        let (end,): (i64,) = end.fetch_one(db).await?;

        let query = self.query(concat!(
            "SELECT s.trace_seq, body, author.name AS annotator, correction, held,
                    verdict, reviewer.name AS reviewer, comment
             FROM submissions s
             CROSS JOIN trace_bodies b ON b.trace_seq = s.trace_seq
             CROSS JOIN users author ON author.id = user_id
             LEFT JOIN reviews ON reviews.id =
                 (SELECT max(id) FROM reviews WHERE submission_id = s.id AND id <= $7)
             LEFT JOIN users reviewer ON reviewer.id = reviewer_id
             WHERE s.trace_seq <= $6 AND ",
            chosen!(),
        ));
        let query = query.bind(moment.last_submission).bind(after).bind(end);
        let mut batch: Vec<Stored> = query.bind(moment.last_review).fetch_all(db).await?;
        // SQLite would copy every trace to sort them.
        batch.sort_by(|a, b| (a.trace_seq, &a.annotator).cmp(&(b.trace_seq, &b.annotator)));
        Ok(batch)
    }
}
