//! What a person reads of their own work.

use emend_domain::api::review::Review;
use emend_domain::api::work::{CorrectionState, Version, WorkFilter, WorkItem};

use super::{Reader, variant};
use crate::{Result, clock};

/// Joins `work` to its latest submission, the latest review of that, and its draft.
macro_rules! with_joins {
    ($select:literal, $rest:literal) => {
        concat!(
            $select,
            " LEFT JOIN drafts ON work_id = work.id
              LEFT JOIN submissions ON submissions.id = work.submission_id
              LEFT JOIN reviews ON reviews.id =
                  (SELECT max(id) FROM reviews WHERE submission_id = work.submission_id)
              LEFT JOIN users ON users.id = reviewer_id ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
struct LatestReview {
    verdict: Option<String>,
    reviewer: Option<String>,
    comment: Option<String>,
}

impl LatestReview {
    fn read(self) -> Result<Option<Review>> {
        let (Some(verdict), Some(reviewer), Some(comment)) =
            (self.verdict, self.reviewer, self.comment)
        else {
            return Ok(None);
        };
        Ok(Some(Review { verdict: variant(&verdict)?, reviewer, comment }))
    }
}

/// A trace and where one person stands with it.
#[derive(sqlx::FromRow)]
pub struct Standing {
    pub id: String,
    pub content_hash: String,
    /// The trace that they were handed before it.
    pub previous: Option<String>,
    revision: u64,
    submitted_revision: Option<u64>,
    skipped: bool,
    correction: Option<String>,
    #[sqlx(flatten)]
    review: LatestReview,
}

impl Standing {
    pub fn into_state(self) -> Result<CorrectionState> {
        let Standing { revision, submitted_revision, skipped, correction, review, .. } = self;
        let correction = serde_json::from_str(correction.as_deref().unwrap_or("{}"))?;
        Ok(CorrectionState {
            revision,
            submitted_revision,
            skipped,
            review: review.read()?,
            correction,
        })
    }
}

/// With no draft, the latest revision has the submitted text even if it was saved later.
pub async fn standing(db: impl Reader<'_>, trace_seq: i64, user_id: i64) -> Result<Standing> {
    let query = sqlx::query_as(with_joins!(
        "SELECT traces.id, content_hash,
                (SELECT earlier_trace.id FROM work AS earlier
                 JOIN traces AS earlier_trace ON earlier_trace.seq = earlier.trace_seq
                 WHERE earlier.user_id = +$2 AND earlier.id < work.id ORDER BY earlier.id DESC) AS previous,
                coalesce(work.revision, 0) AS revision,
                iif(work_id IS NULL AND work.submission_id IS NOT NULL, work.revision, submissions.revision)
                    AS submitted_revision,
                coalesce(skipped, 0) AS skipped,
                coalesce(drafts.correction, submissions.correction) AS correction,
                reviews.verdict, name AS reviewer, comment
         FROM traces LEFT JOIN work ON work.trace_seq = seq AND work.user_id = +$2",
        "WHERE seq = +$1"
    ));
    Ok(query.bind(trace_seq).bind(user_id).fetch_one(db).await?)
}

pub async fn versions(db: impl Reader<'_>, trace_seq: i64, user_id: i64) -> Result<Vec<Version>> {
    let query = sqlx::query_as(
        "SELECT revision, submitted_at, correction FROM submissions
         WHERE trace_seq = $1 AND user_id = $2 ORDER BY id DESC",
    );
    let rows: Vec<(_, _, String)> = query.bind(trace_seq).bind(user_id).fetch_all(db).await?;
    rows.into_iter()
        .map(|(revision, submitted_at, correction)| {
            let correction = serde_json::from_str(&correction)?;
            Ok(Version { revision, submitted_at: clock::rfc3339(submitted_at), correction })
        })
        .collect()
}

#[derive(sqlx::FromRow)]
struct ItemRow {
    position: i64,
    id: String,
    task: String,
    edited: Option<bool>,
    has_draft: bool,
    skip_note: Option<String>,
    updated_at: i64,
    #[sqlx(flatten)]
    review: LatestReview,
}

pub struct Listing {
    pub user_id: i64,
    pub sent_back: bool,
    pub filter: Option<WorkFilter>,
    pub before: Option<i64>,
    pub limit: u32,
}

/// Each item with its position, latest first.
pub async fn list(db: impl Reader<'_>, listing: Listing) -> Result<Vec<(i64, WorkItem)>> {
    let query = sqlx::query_as(with_joins!(
        "SELECT work.id AS position, traces.id, task, edited, work_id IS NOT NULL AS has_draft,
                skip_note, updated_at, reviews.verdict, name AS reviewer, comment
         FROM work JOIN traces ON seq = work.trace_seq",
        "WHERE work.user_id = $1 AND work.id < $2 AND (work.verdict IS 'returned') = $3
           AND CASE $4 WHEN 'submitted' THEN work.submission_id IS NOT NULL
                       WHEN 'skipped' THEN skipped
                       WHEN 'drafts' THEN work_id IS NOT NULL
                       ELSE finished OR seated OR work_id IS NOT NULL END
         ORDER BY work.id DESC LIMIT $5"
    ));
    let filter = serde_json::to_value(listing.filter)?;
    let query = query.bind(listing.user_id).bind(listing.before.unwrap_or(i64::MAX));
    let query = query.bind(listing.sent_back).bind(filter.as_str()).bind(listing.limit);
    let rows: Vec<ItemRow> = query.fetch_all(db).await?;
    rows.into_iter()
        .map(|ItemRow { position, id, task, edited, has_draft, skip_note, updated_at, review }| {
            let (review, updated_at) = (review.read()?, clock::rfc3339(updated_at));
            Ok((position, WorkItem { id, task, edited, has_draft, skip_note, review, updated_at }))
        })
        .collect()
}
