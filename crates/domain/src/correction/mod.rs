//! A correction is a set of edits and step changes against an original that never changes.

mod action;
mod apply;
mod draft;
mod labels;
mod layout;
mod order;
mod rows;
mod text;
mod utterance;
mod validate;
mod walk;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use emend_diff::Distance;
use serde::{Deserialize, Deserializer, Serialize};

pub use action::Action;
pub use apply::{Corrected, CorrectedStep, Entry, FieldEdit, apply};
pub use draft::Draft;
pub use labels::{Answer, Judgement, Score};
pub use layout::{Fate, Layout, Place, Slot};
pub use rows::{Next, Row};
pub use text::{Revised, holds_json, revise};
pub use utterance::Utterance;
pub use validate::Fault;

use crate::{Field, Trace};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Correction {
    pub edits: Vec<Edit>,
    /// Changes to the steps themselves, applied in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// What the annotator said of stale results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<ResultCheck>,
    /// The `trajectory_eval` verdict on each step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub judgements: Vec<Judgement>,
    /// Answers about the whole trace, by scheme name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, Answer>,
}

impl Correction {
    /// The same for a correction as it was sent and as the server stores it.
    pub fn fingerprint(&self, trace: &Trace) -> u64 {
        let mut hasher = DefaultHasher::new();
        for applied in apply(trace, self).iter().flat_map(|corrected| &corrected.edits) {
            (
                applied.edit.step_index,
                &applied.edit.field,
                &applied.revised.text,
                &applied.edit.reason,
            )
                .hash(&mut hasher);
        }
        (&self.changes, &self.results, &self.judgements, &self.labels).hash(&mut hasher);
        hasher.finish()
    }
}

/// Scripts write an absent text as null.
fn text_or_null<'de, D: Deserializer<'de>>(text: D) -> Result<String, D::Error> {
    Option::deserialize(text).map(Option::unwrap_or_default)
}

/// New text for one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Edit {
    /// The step's index in the original, or that of an inserted step; null for the final answer.
    pub step_index: Option<usize>,
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "tool_calls[0].arguments"))]
    pub field: Field,
    pub text: String,
    #[serde(default, deserialize_with = "text_or_null")]
    pub reason: String,
    /// Measured by the server on submission; what a client sends is ignored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>, read_only))]
    pub distance: Option<Distance>,
}

impl Edit {
    pub fn new(
        step_index: Option<usize>,
        field: impl Into<Field>,
        text: impl Into<String>,
    ) -> Edit {
        Edit {
            step_index,
            field: field.into(),
            text: text.into(),
            reason: String::new(),
            distance: None,
        }
    }
}

/// A change to the steps themselves. Indices never shift: each names a step of the original, or
/// an inserted one, which takes any unused index from the number of original steps upwards.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Change {
    pub op: Op,
    pub step_index: usize,
    /// For `insert` and `move`: the step to go just before. With neither this nor `after`, the
    /// step goes last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<usize>,
    /// For `insert` and `move`: the step to go just after.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
    /// For `remove_call`: the call's index. An added call takes the step's next index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<usize>,
    #[serde(default, deserialize_with = "text_or_null")]
    pub reason: String,
}

impl Change {
    pub fn new(op: Op, step_index: usize) -> Change {
        Change { op, step_index, before: None, after: None, call: None, reason: String::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Op {
    /// Adds an empty step, which edits then fill.
    Insert,
    Delete,
    Move,
    /// Drops all that follows the step. An edit of the final answer then gives a new one.
    End,
    /// Adds an empty call, which edits then fill.
    AddCall,
    RemoveCall,
}

/// Whether a result still holds after what was changed before it. An edited result holds unless
/// a check says otherwise.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ResultCheck {
    pub step_index: usize,
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "tool_calls[0].result"))]
    pub field: Field,
    pub still_right: bool,
}
