//! Turns one person's stored values for a trace into a correction.

use emend_domain::correction::{Answer, Judgement};
use emend_domain::project::{Editing, Question, QuestionKind};
use emend_domain::trace::CALLS;
use emend_domain::{Correction, Json, Project, Trace};
use itertools::Itertools;

use super::{Work, edits};

#[derive(Debug, Default)]
pub struct Recovered {
    pub correction: Correction,
    /// Why it cannot stand as submitted.
    pub draft_because: Option<String>,
    /// What the project has no place for.
    pub left_out: Vec<String>,
}

impl Work {
    /// `None` if the person entered nothing.
    pub fn recover(&self, trace: &Trace, project: &Project) -> Option<Recovered> {
        let mut recovery = Recovery { trace, project, found: Recovered::default(), any: false };
        let (mut edited, mut judged) = (None, None);
        for pair in self.values.items() {
            let (scheme, name, value) =
                (pair[0]["schema"].text(), pair[0]["name"].text(), &pair[1]);
            let question = project.questions.iter().find(|question| question.name == scheme);
            if value.text().is_empty() || *value == Json::Bool(false) {
                continue;
            } else if scheme == project.editing.name {
                edited = Some(value);
            } else if project.scoring.as_ref().is_some_and(|scoring| scoring.name == scheme) {
                judged = Some(value);
            } else if let Some(question) = question {
                recovery.answer(question, &name, &value.text());
            } else {
                recovery.found.left_out.push(format!("the answer to `{scheme}`"));
            }
        }
        if let Some(stored) = edited.and_then(|value| recovery.decode(value)) {
            recovery.edits(&stored);
        }
        if let Some(stored) = judged.and_then(|value| recovery.decode(value)) {
            recovery.judgements(&stored);
        }
        let Recovery { found, any, .. } = recovery;
        (any || !found.left_out.is_empty()).then_some(found)
    }
}

struct Recovery<'a> {
    trace: &'a Trace,
    project: &'a Project,
    found: Recovered,
    any: bool,
}

impl Recovery<'_> {
    fn hold_back(&mut self, cause: impl Into<String>) {
        self.found.draft_because.get_or_insert(cause.into());
    }

    fn leave_out(&mut self, what: String, cause: &str) {
        self.found.left_out.push(what);
        self.hold_back(cause);
    }

    fn decode(&mut self, value: &Json) -> Option<Json> {
        let decoded = Json::parse_lenient(&value.text());
        if let Err(error) = &decoded {
            let what = format!("a stored value that is not JSON ({error})");
            self.leave_out(what, "part of it could not be read");
        }
        decoded.ok()
    }

    /// Whether `part` may be saved in `project`. If not, says why it is left out.
    fn accepts(&mut self, part: &Correction, project: &Project) -> bool {
        let faults = part.check_draft(self.trace, project).err().unwrap_or_default();
        self.found.left_out.extend(faults.iter().map(ToString::to_string));
        faults.is_empty()
    }

    fn edits(&mut self, stored: &Json) {
        self.any = true;
        let (found, unplaced): (Vec<_>, Vec<_>) =
            edits::read(stored, self.trace).into_iter().partition_result();
        unplaced.into_iter().for_each(|what| self.leave_out(what, "an edit has no place in it"));
        // The work was done under the rules of its day, and Potato enforces no reasons.
        let editing = Editing {
            editable_fields: (found.iter().map(|found| found.edit.field.to_string()))
                .chain([CALLS.into()])
                .collect(),
            edit_final_answer: true,
            ..Editing::default()
        };
        let project = Project { editing, ..Project::default() };
        let mut all = Correction::default();
        for edits::Found { edit, fits } in found {
            let part = Correction { edits: vec![edit], ..Correction::default() };
            let has_place = self.accepts(&part, &project);
            if !(fits && has_place) {
                self.hold_back("the trace has changed since it was edited");
            }
            all.edits.extend(part.edits.into_iter().filter(|_| has_place));
        }
        if let Err(faults) = all.check_submission(self.trace, &project) {
            faults.into_iter().for_each(|fault| self.hold_back(fault.to_string()));
        }
        self.found.correction.edits = all.edits;
    }

    fn judgements(&mut self, stored: &Json) {
        for (place, entry) in stored["steps"].items().iter().enumerate() {
            let choice =
                |key: &str| Some(entry[key].text().into_owned()).filter(|text| !text.is_empty());
            let step_index = entry["step_index"].as_number().unwrap_or(place);
            let judgement = Judgement {
                step_index,
                correctness: choice("correctness"),
                error_type: choice("error_type"),
                error_subtype: choice("error_subtype"),
                severity: choice("severity"),
                rationale: entry["rationale"].text().into(),
            };
            if judgement == (Judgement { step_index, ..Judgement::default() }) {
                continue;
            }
            self.any = true;
            // Potato stores an entry for every step that it showed.
            let (shown, steps) = (stored["steps"].items().len(), self.trace.steps.len());
            if shown > steps {
                let what =
                    format!("the verdicts on Potato's {shown} steps, which are {steps} in emend");
                return self.leave_out(what, "its verdicts have no place in it");
            }
            let part = Correction { judgements: vec![judgement], ..Correction::default() };
            if self.accepts(&part, self.project) {
                self.found.correction.judgements.extend(part.judgements);
            }
        }
    }

    fn answer(&mut self, question: &Question, name: &str, value: &str) {
        self.any = true;
        let is_label = |label: &&str| question.labels.iter().any(|known| known.name == *label);
        let label = [name, value].into_iter().find(is_label).unwrap_or(name).to_owned();
        let answer = match (question.kind, self.found.correction.labels.get(&question.name)) {
            (QuestionKind::Text, None) => Answer::One(value.into()),
            // A text scheme with several boxes.
            (QuestionKind::Text, Some(earlier)) => {
                Answer::One(format!("{}\n{value}", earlier.values().concat()))
            }
            (QuestionKind::Multiselect, earlier) => {
                Answer::Many([earlier.map_or(&[][..], Answer::values), &[label]].concat())
            }
            _ => Answer::One(label),
        };
        let labels = [(question.name.clone(), answer)].into();
        let part = Correction { labels, ..Correction::default() };
        if self.accepts(&part, self.project) {
            self.found.correction.labels.extend(part.labels);
        }
    }
}
