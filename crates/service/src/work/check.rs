//! What is checked and worked out for a save before the write lock is taken.

use emend_domain::api::work::Save;
use emend_domain::{Correction, Project, Trace, apply};

use crate::store::revisions::Submission;
use crate::store::work::Basis;
use crate::{Error, Result};

/// A client's clock may be wrong, and one save cannot stand for more work than this.
const MOST_SECONDS: u32 = 60 * 60;

/// A save that has passed its checks.
pub struct Checked {
    pub trace_seq: i64,
    pub content_hash: String,
    pub user_id: i64,
    pub base_revision: u64,
    pub seconds: u32,
    pub submission: Option<Submission>,
    /// The JSON to keep if it is not submitted; `None` if it adds nothing to what was.
    pub draft: Option<String>,
}

pub fn check(
    basis: Basis,
    body: &str,
    user_id: i64,
    save: Save,
    project: &Project,
) -> Result<Checked> {
    let trace: Trace = serde_json::from_str(body)?;
    let Save { base_revision, seconds, submit, accept_schema_mismatch, .. } = save;
    let correction = unmeasured(save.into_correction());
    let (submission, differs) = if submit {
        correction.check_submission(&trace, project)?;
        if !accept_schema_mismatch {
            check_schemas(&trace, &correction)?;
        }
        (Some(Submission::measure(&trace, &correction)?), true)
    } else {
        correction.check_draft(&trace, project)?;
        let submitted = serde_json::from_str(basis.submitted.as_deref().unwrap_or("{}"))?;
        (None, !same(&correction, &unmeasured(submitted)))
    };
    Ok(Checked {
        trace_seq: basis.trace_seq,
        content_hash: basis.content_hash,
        user_id,
        base_revision,
        seconds: seconds.min(MOST_SECONDS),
        submission,
        draft: differs.then(|| serde_json::to_string(&correction)).transpose()?,
    })
}

fn check_schemas(trace: &Trace, correction: &Correction) -> Result<()> {
    match emend_schema::check_edits(&apply(trace, correction)?) {
        faults if faults.is_empty() => Ok(()),
        faults => Err(Error::Faults { faults, schema_mismatch: true }),
    }
}

fn unmeasured(mut correction: Correction) -> Correction {
    correction.edits.iter_mut().for_each(|edit| edit.distance = None);
    correction
}

/// The order of edits means nothing.
fn same(a: &Correction, b: &Correction) -> bool {
    let edits = [a, b].map(|correction| {
        let mut edits: Vec<_> = correction.edits.iter().collect();
        edits.sort_by_key(|edit| (edit.step_index, &edit.field));
        edits
    });
    let rest = [a, b].map(|Correction { edits: _, changes, results, judgements, labels }| {
        (changes, results, judgements, labels)
    });
    edits[0] == edits[1] && rest[0] == rest[1]
}
