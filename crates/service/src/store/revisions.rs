//! Saving drafts and submissions, typed or imported, many to a statement.

use emend_domain::{Correction, Trace, apply};
use serde_json::{Value, json};
use sqlx::types::Json;

use super::Db;
use super::work::Work;
use crate::dashboard::facts::Facts;
use crate::{Result, clock};

/// A correction with all that is stored about it, worked out before the write lock is taken.
pub struct Submission {
    /// `Correction::measured` as JSON.
    json: String,
    edited: bool,
    edit_count: usize,
    distance: usize,
    /// These two are [`Facts`] as JSON.
    tags: String,
    fixed_steps: String,
}

impl Submission {
    pub fn measure(trace: &Trace, correction: &Correction) -> Result<Submission> {
        let measured = correction.measured(trace)?;
        let corrected = apply(trace, &measured)?;
        let distance = measured.edits.iter().filter_map(|edit| Some(edit.distance?.chars)).sum();
        let facts = Facts::new(&corrected, &measured, distance);
        Ok(Submission {
            json: serde_json::to_string(&measured)?,
            edited: corrected.is_edited(),
            edit_count: corrected.edits.len() + corrected.changes.len(),
            distance,
            tags: serde_json::to_string(&facts.tags)?,
            fixed_steps: serde_json::to_string(&facts.fixed_steps)?,
        })
    }
}

/// The next revisions of some pieces of work, of each at most one.
#[derive(Default)]
pub struct Revisions {
    drafts: Rows,
    submissions: Rows,
}

impl Revisions {
    /// `draft` is a `Correction` as JSON, or `None` where the text is again what was submitted.
    pub fn draft(&mut self, work: &Work, draft: Option<&str>, seconds: u32, lease: Option<i64>) {
        self.drafts.push(json!({"work": work.id, "seconds": seconds, "lease": lease}), draft);
    }

    /// It supersedes the earlier submission, with its verdict, and the draft.
    pub fn submit(&mut self, work: &Work, submission: &Submission, seconds: u32) {
        let Submission { json, edited, edit_count, distance, tags, fixed_steps } = submission;
        let fields = json!({
            "work": work.id, "seconds": seconds, "edited": edited, "edit_count": edit_count,
            "distance": distance, "tags": tags, "fixed_steps": fixed_steps,
        });
        self.submissions.push(fields, Some(json));
    }

    pub async fn save(self, db: &mut Db) -> Result<()> {
        let drafts = "
            UPDATE work SET revision = revision + 1, seconds = seconds + (value ->> 'seconds'),
                            lease_until = value ->> 'lease', updated_at = $3
            FROM jsonb_each($1) WHERE work.id = value ->> 'work';
            DELETE FROM drafts
            WHERE work_id IN (SELECT value ->> 'work' FROM jsonb_each($1) WHERE value ->> 'start' IS NULL);
            INSERT INTO drafts
            SELECT value ->> 'work', CAST(substr($2, value ->> 'start', value ->> 'bytes') AS TEXT)
            FROM jsonb_each($1) WHERE value ->> 'start' IS NOT NULL
            ON CONFLICT DO UPDATE SET correction = excluded.correction";
        let submissions = "
            INSERT INTO submissions (trace_seq, user_id, revision, submitted_at, seconds, edited,
                                     edit_count, distance, tags, fixed_steps, held, correction)
            SELECT trace_seq, user_id, revision + 1, $3, seconds + (value ->> 'seconds'), value ->> 'edited',
                   value ->> 'edit_count', value ->> 'distance', value ->> 'tags', value ->> 'fixed_steps',
                   coalesce(verdict != 'approved',
                            (SELECT held FROM submissions WHERE submissions.id = submission_id), FALSE),
                   CAST(substr($2, value ->> 'start', value ->> 'bytes') AS TEXT)
            FROM jsonb_each($1) CROSS JOIN work ON work.id = value ->> 'work'";
        self.drafts.write(db, drafts).await?;
        self.submissions.write(db, submissions).await
    }
}

/// The corrections lie end to end beside the other fields, because SQLite copies a whole row of
/// `jsonb_each` for every field that it reads, and a correction may have megabytes.
#[derive(Default)]
struct Rows {
    fields: Vec<Value>,
    corrections: Vec<u8>,
}

impl Rows {
    fn push(&mut self, mut fields: Value, correction: Option<&str>) {
        if let Some(correction) = correction {
            fields["start"] = (self.corrections.len() + 1).into();
            fields["bytes"] = correction.len().into();
            self.corrections.extend(correction.as_bytes());
        }
        self.fields.push(fields);
    }

    async fn write(self, db: &mut Db, sql: &'static str) -> Result<()> {
        if !self.fields.is_empty() {
            let query = sqlx::query(sql).bind(Json(&self.fields));
            query.bind(self.corrections).bind(clock::now()).execute(db).await?;
        }
        Ok(())
    }
}
