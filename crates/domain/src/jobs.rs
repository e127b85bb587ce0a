//! Work that the editor hands to its web worker, so that typing never waits for it.

use emend_diff::{Differ, Distance, Markup, distance_near, markup};
use serde::{Deserialize, Serialize};

use crate::{Json, Tool};

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Answered with a [`Comparison`].
    Compare(Texts),
    /// Answered with a [`CallCheck`] for each call.
    Check { tools: Vec<Tool>, calls: Vec<Json> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub markup: Markup,
    pub distance: Distance,
}

/// A field before and after an edit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texts {
    pub counted: [String; 2],
    /// What to diff instead, if not `counted`.
    pub shown: Option<[String; 2]>,
    /// Bytes of the diff to draw.
    pub limit: usize,
    /// The byte of the new text, as it is shown, that was changed last.
    pub focus: Option<usize>,
    /// The distance before that change.
    pub last: Distance,
}

impl Texts {
    pub fn shown(&self) -> &[String; 2] {
        self.shown.as_ref().unwrap_or(&self.counted)
    }

    pub fn compare(&self, differ: &mut Differ) -> Comparison {
        let ([old, new], [old_shown, new_shown]) = (&self.counted, self.shown());
        Comparison {
            markup: markup(&differ.diff(old_shown, new_shown), self.limit, self.focus),
            distance: distance_near(old, new, self.last),
        }
    }
}

/// How a call stands to its tool's schema.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CallCheck {
    /// There is no usable schema, or the arguments are not a JSON object.
    #[default]
    Unchecked,
    Matches,
    Mismatch(Vec<String>),
}
