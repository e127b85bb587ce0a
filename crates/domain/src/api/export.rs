//! Choosing, previewing and accounting for an export.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Format {
    #[serde(rename = "trajectory_correction")]
    TrajectoryCorrection,
    #[default]
    #[serde(rename = "trl")]
    Trl,
    #[serde(rename = "openai")]
    OpenAi,
    #[serde(rename = "llama-factory")]
    LlamaFactory,
}

impl Format {
    pub const ALL: [Format; 4] =
        [Format::TrajectoryCorrection, Format::Trl, Format::OpenAi, Format::LlamaFactory];

    pub fn name(self) -> &'static str {
        match self {
            Format::TrajectoryCorrection => "trajectory_correction",
            Format::Trl => "trl",
            Format::OpenAi => "openai",
            Format::LlamaFactory => "llama-factory",
        }
    }

    pub fn named(name: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.name() == name)
    }
}

/// Which work is exported, and how it is divided. The command line, the query string and the page
/// use these names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema, utoipa::IntoParams))]
#[cfg_attr(feature = "openapi", into_params(parameter_in = Query))]
#[serde(default)]
pub struct Selection {
    /// Only these people's work. Repeat it for each.
    pub annotator: Vec<String>,
    /// Only work submitted on or after this UTC date or RFC 3339 time.
    pub since: Option<String>,
    /// Only work submitted on or before this UTC date or RFC 3339 time.
    pub until: Option<String>,
    /// Only work that a reviewer approved.
    pub approved: bool,
    /// Keeps only the first of identical training rows.
    pub dedupe: bool,
    /// The share of traces, between 0 and 1, that goes to the validation files.
    pub validation: Option<f64>,
    /// Decides which traces those are.
    pub seed: u64,
}

/// Why something is not in a training file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Reason {
    Unedited,
    Draft,
    RejectedOrReturned,
    NotApproved,
    BehindStaleResult,
    MarkedIncorrect,
    NotExpressible,
    NoDifference,
    Duplicate,
    TooLarge,
}

pub type LeftOut = BTreeMap<Reason, u64>;

/// What an export holds and what it leaves out: `manifest.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Manifest {
    pub format: Format,
    pub selection: Selection,
    /// Submissions by the chosen annotators in the chosen time.
    pub submitted: u64,
    pub edited: u64,
    /// The edited ones that review lets into the training files.
    pub used: u64,
    /// The used ones that hold a result which a change made stale.
    pub with_stale_result: u64,
    /// Whole corrections. One that is unedited and also held back by review counts under both.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<Reason, u64>))]
    pub left_out: LeftOut,
    pub files: Vec<FileEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FileEntry {
    pub name: String,
    pub rows: u64,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Rows that the used corrections would otherwise have given.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<Reason, u64>))]
    pub left_out: LeftOut,
    /// The lines, from 1, of pairs that differ only in the thought.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thought_only: Vec<u64>,
    /// The lines of trajectories that stop before something that must not be trained on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cut_short: Vec<u64>,
}

impl FileEntry {
    /// Whether it is a file of rows, and not one that describes them.
    pub fn has_rows(&self) -> bool {
        self.rows > 0 || self.name.ends_with(".jsonl")
    }
}

/// An export as it would be now, without its checksums.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Overview {
    pub manifest: Manifest,
    /// The first rows of each file.
    pub preview: Preview,
    /// Everyone who has submitted anything.
    pub annotators: Vec<String>,
}

/// Training rows, exactly as they are exported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Preview {
    pub files: Vec<FilePreview>,
    /// A sentence for each kind of thing that is left out.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FilePreview {
    pub name: String,
    /// One line of JSON each.
    pub rows: Vec<String>,
}
