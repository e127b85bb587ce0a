//! `trajectory_correction`: the audit trail, whole traces as training data, and the labels.

mod trace;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use emend_domain::correction::FieldEdit;
use emend_domain::project::Scoring;
use emend_domain::{Corrected, Field};
use serde::Serialize;

pub use trace::Original;

use crate::Submission;
use crate::batch::{Rows, Tally};
use crate::fields::Fields;
use crate::table::Table;

/// What comes before the audit trail's records.
pub const OPENING: &str = r#"{"records":["#;

pub fn closing(&Tally { audited: total, audited_edited: edited, .. }: &Tally) -> String {
    let unedited = total - edited;
    format!("\n],\"n_total\":{total},\"n_edited\":{edited},\"n_unedited\":{unedited}}}\n")
}

/// One submission, ready for each of the files.
pub struct Record<'a> {
    original: &'a Original<'a>,
    corrected: &'a Corrected<'a>,
    corrected_json: OnceCell<Vec<u8>>,
    submission: &'a Submission,
    scoring: Option<&'a Scoring>,
}

#[derive(Serialize)]
struct EditRecord<'a> {
    step_index: Option<usize>,
    field: &'a Field,
    original_text: &'a str,
    edited_text: &'a str,
    edit_distance_chars: usize,
    edit_distance_words: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    edit_distance_is_upper_bound: bool,
    reason: &'a str,
}

#[derive(Serialize)]
struct ResultRecord<'a> {
    step_index: usize,
    field: &'a Field,
    status: &'static str,
}

impl<'a> Record<'a> {
    pub fn new(
        original: &'a Original<'a>,
        corrected: &'a Corrected<'a>,
        submission: &'a Submission,
        scoring: Option<&'a Scoring>,
    ) -> Self {
        Record { original, corrected, corrected_json: OnceCell::new(), submission, scoring }
    }

    pub fn write(&self, rows: &mut Rows) {
        let (table, trace) = (rows.table, self.corrected.original);
        let correction = &self.submission.correction;
        if table == Table::Labels
            && correction.labels.is_empty()
            && correction.judgements.is_empty()
        {
            return;
        }
        let content = |row: &mut Fields| {
            match table {
                Table::Audit => self.audit(row),
                Table::Labels => self.labels(row),
                Table::Sft | Table::Trajectories => {
                    row.add("prompt", &trace.task).raw("completion", self.corrected_json());
                }
                Table::Dpo => {
                    row.add("prompt", &trace.task).raw("chosen", self.corrected_json());
                    row.raw("rejected", self.original.json());
                }
            }
            Ok(None)
        };
        rows.push(content, |row| {
            row.add_some("trace_id", table.is_for_training().then_some(&trace.id));
        });
    }

    fn corrected_json(&self) -> &[u8] {
        self.corrected_json.get_or_init(|| self.original.corrected(self.corrected))
    }

    fn audit(&self, row: &mut Fields) {
        let (trace, Submission { annotator, correction, review, .. }) =
            (self.corrected.original, self.submission);
        let edits: Vec<_> = self.corrected.edits.iter().map(edit_record).collect();
        let distance: usize = edits.iter().map(|edit| edit.edit_distance_chars).sum();
        row.add("trace_id", &trace.id)
            .add("annotator", annotator)
            .add("task", &trace.task)
            .raw("original_trace", self.original.json())
            .raw("corrected_trace", self.corrected_json())
            .add("edits", &edits)
            .add("n_edits", &edits.len())
            .add("total_edit_distance", &distance)
            .add_any("step_changes", &self.corrected.changes)
            .add_any("result_checks", &self.result_checks())
            .add_any("judgements", &correction.judgements)
            .add_some("score", (!correction.judgements.is_empty()).then(|| self.score()))
            .add_some("labels", Some(&correction.labels).filter(|labels| !labels.is_empty()))
            .add_some("review", review.as_ref())
            .add_some("metadata", Some(&trace.metadata).filter(|metadata| !metadata.is_empty()));
    }

    fn labels(&self, row: &mut Fields) {
        let Submission { annotator, correction, review, .. } = self.submission;
        row.add("trace_id", &self.corrected.original.id)
            .add("annotator", annotator)
            .add("edited", &self.corrected.is_edited())
            .add("labels", &correction.labels)
            .add("judgements", &correction.judgements)
            .add("score", &self.score())
            .add("review", review);
    }

    /// Null until every step is judged.
    fn score(&self) -> Option<f64> {
        let judgements = &self.submission.correction.judgements;
        let score = self.scoring?.score(judgements, self.corrected.original.steps.len());
        score.complete.then_some(score.running)
    }

    /// What the annotator said of the results that their changes put in doubt.
    fn result_checks(&self) -> Vec<ResultRecord<'_>> {
        let checks = self.submission.correction.results.iter();
        let checked: BTreeSet<_> = checks.map(|check| (check.step_index, &check.field)).collect();
        let edits = self.corrected.edits.iter().map(|applied| applied.edit);
        let edited: BTreeSet<_> =
            edits.filter_map(|edit| Some((edit.step_index?, &edit.field))).collect();
        let mut records = Vec::new();
        for step in self.corrected.steps() {
            for field in &step.doubted {
                let place = (step.index, field);
                let status = match (step.stale.contains(field), edited.contains(&place)) {
                    (true, _) if checked.contains(&place) => "stale",
                    (true, _) => continue,
                    (false, true) => "edited",
                    (false, false) => "still_right",
                };
                records.push(ResultRecord { step_index: step.index, field, status });
            }
        }
        records
    }
}

fn edit_record<'a>(applied: &'a FieldEdit) -> EditRecord<'a> {
    let FieldEdit { edit, original_text, revised, .. } = applied;
    // A correction that was never stored has no distances yet.
    let distance =
        edit.distance.unwrap_or_else(|| emend_diff::distance(original_text, &revised.text));
    EditRecord {
        step_index: edit.step_index,
        field: &edit.field,
        original_text,
        edited_text: &revised.text,
        edit_distance_chars: distance.chars,
        edit_distance_words: distance.words,
        edit_distance_is_upper_bound: distance.at_most,
        reason: &edit.reason,
    }
}
