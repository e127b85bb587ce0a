//! Taking a trace, saving a correction and submitting it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::review::Review;
use crate::Correction;
use crate::correction::{Answer, Change, Edit, Judgement, ResultCheck};

/// A trace in the caller's hands. The trace itself is at `GET /api/v1/traces/{id}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Handout {
    pub id: String,
    /// Changes if the trace's content does.
    pub content_hash: String,
    pub correction: CorrectionState,
    pub progress: Progress,
    /// The trace that the caller was handed before this one.
    pub previous: Option<String>,
    /// The trace that will probably come next, to load ahead. It is not reserved.
    pub upcoming: Option<Upcoming>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Upcoming {
    pub id: String,
    pub content_hash: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Progress {
    /// Traces that the caller has submitted.
    pub done: u64,
    pub skipped: u64,
    /// `done` and what is still open to the caller, within their quota.
    pub total: u64,
    /// The trace that the caller was handed last.
    pub last: Option<String>,
}

/// The caller's latest text for a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CorrectionState {
    /// 0 until the first save; each save adds 1.
    pub revision: u64,
    /// The revision that exports hold. A higher `revision` is a draft on top of it.
    pub submitted_revision: Option<u64>,
    pub skipped: bool,
    /// The review of the submitted revision.
    pub review: Option<Review>,
    #[serde(flatten)]
    pub correction: Correction,
}

/// Replaces the caller's correction. The lists are those of [`Correction`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Save {
    /// The revision that this text was written on. If there is a later one, the answer is 409.
    pub base_revision: u64,
    #[serde(default)]
    pub submit: bool,
    /// Submits edited calls even if they do not match their tool's schema.
    #[serde(default)]
    pub accept_schema_mismatch: bool,
    /// Seconds of work on the trace since the last save.
    #[serde(default)]
    pub seconds: u32,
    #[serde(default)]
    pub edits: Vec<Edit>,
    #[serde(default)]
    pub changes: Vec<Change>,
    #[serde(default)]
    pub results: Vec<ResultCheck>,
    #[serde(default)]
    pub judgements: Vec<Judgement>,
    #[serde(default)]
    pub labels: BTreeMap<String, Answer>,
}

impl Save {
    /// A draft of `correction`.
    pub fn new(base_revision: u64, correction: Correction) -> Save {
        let Correction { edits, changes, results, judgements, labels } = correction;
        Save { base_revision, edits, changes, results, judgements, labels, ..Save::default() }
    }

    pub fn into_correction(self) -> Correction {
        let Save { edits, changes, results, judgements, labels, .. } = self;
        Correction { edits, changes, results, judgements, labels }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Saved {
    pub revision: u64,
    pub submitted: bool,
    /// Why a submission was kept as a draft.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// With `?next=true`, the trace that the caller was handed after submitting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<Box<Handout>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Skip {
    pub note: String,
}

/// A correction as it was once submitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Version {
    pub revision: u64,
    /// RFC 3339, in UTC.
    pub submitted_at: String,
    pub correction: Correction,
}

/// The project's guidelines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Guidelines {
    /// Rendered from Markdown, with raw HTML escaped and only safe links.
    pub html: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum WorkFilter {
    Submitted,
    Drafts,
    Skipped,
}

/// A page of the caller's own work, latest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WorkList {
    /// What reviewers sent back. On the first page only, and not repeated in `items`.
    pub sent_back: Vec<WorkItem>,
    pub items: Vec<WorkItem>,
    /// The `before` of the next page.
    pub next: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WorkItem {
    pub id: String,
    /// The start of the task.
    pub task: String,
    /// Whether the submitted version is edited; null if there is none.
    pub edited: Option<bool>,
    pub has_draft: bool,
    /// Not null once skipped.
    pub skip_note: Option<String>,
    pub review: Option<Review>,
    pub updated_at: String,
}
