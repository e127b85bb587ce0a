//! What may be saved as a draft, and what may be submitted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use emend_diff::{distances, nearest};
use serde::{Deserialize, Serialize};

use super::{Corrected, Correction, Edit, Layout, Op, Place, apply, labels};
use crate::limits::FIELD_BYTES;
use crate::trace::{CallPart, Role, TEXT};
use crate::{Field, Json, Project, Trace};

const NO_REASON: &str = "this project asks for a reason";

/// Something wrong with a correction, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Fault {
    pub step_index: Option<usize>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub field: Option<Field>,
    pub cause: String,
}

impl Fault {
    pub fn in_step(step_index: usize, cause: impl Into<String>) -> Fault {
        Fault { step_index: Some(step_index), field: None, cause: cause.into() }
    }

    pub fn in_field(step_index: Option<usize>, field: &Field, cause: impl Into<String>) -> Fault {
        Fault { step_index, field: Some(field.clone()), cause: cause.into() }
    }

    pub fn asks_for_reason(&self) -> bool {
        self.cause == NO_REASON
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.step_index, &self.field) {
            (Some(step), Some(field)) => write!(f, "step_index {step}, {field}: ")?,
            (Some(step), None) => write!(f, "step_index {step}: ")?,
            (None, Some(field)) => write!(f, "{field}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

fn outcome(faults: Vec<Fault>) -> Result<(), Vec<Fault>> {
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

impl Correction {
    /// A draft may hold any text, but only in places that exist and that the project lets people edit.
    pub fn check_draft(&self, trace: &Trace, project: &Project) -> Result<(), Vec<Fault>> {
        if let Some(change) = self.changes.first().filter(|_| !project.editing.allow_step_changes) {
            return Err(vec![Fault::in_step(
                change.step_index,
                "this project does not allow changes to the steps themselves",
            )]);
        }
        let layout = Layout::new(trace, &self.changes).map_err(|fault| vec![fault])?;
        let places: BTreeMap<_, _> = layout.places().map(|place| (place.index, place)).collect();
        let mut faults = labels::check(self, trace, project);
        let mut seen = BTreeSet::new();
        for edit in &self.edits {
            let cause = match seen.insert((edit.step_index, &edit.field)) {
                true => edit_fault(edit, trace, project, &places),
                false => Some("it is edited twice".into()),
            };
            faults.extend(cause.map(|cause| Fault::in_field(edit.step_index, &edit.field, cause)));
        }
        for check in &self.results {
            let cause = missing(check.step_index, &check.field, trace, &places).or_else(|| {
                (check.field.role(&trace.keys) != Role::Result).then(|| "it is not a result".into())
            });
            faults.extend(
                cause.map(|cause| Fault::in_field(Some(check.step_index), &check.field, cause)),
            );
        }
        outcome(faults)
    }

    /// Without the parts that the project does not allow, as after a change of its config.
    pub fn allowed(&self, trace: &Trace, project: &Project) -> Correction {
        let changes =
            if project.editing.allow_step_changes { self.changes.clone() } else { Vec::new() };
        let frame = Correction { changes, ..Correction::default() };
        let passes = |part: Correction| part.check_draft(trace, project).is_ok();
        let mut kept = Correction { changes: frame.changes.clone(), ..self.clone() };
        kept.edits.retain(|edit| passes(Correction { edits: vec![edit.clone()], ..frame.clone() }));
        kept.results
            .retain(|check| passes(Correction { results: vec![check.clone()], ..frame.clone() }));
        kept.judgements.retain(|judged| {
            passes(Correction { judgements: vec![judged.clone()], ..frame.clone() })
        });
        kept.labels.retain(|name, answer| {
            passes(Correction { labels: [(name.clone(), answer.clone())].into(), ..frame.clone() })
        });
        kept
    }

    /// A submission must also be complete: valid JSON, no empty step, and reasons where asked.
    pub fn check_submission(&self, trace: &Trace, project: &Project) -> Result<(), Vec<Fault>> {
        self.check_draft(trace, project)?;
        let corrected = apply(trace, self).map_err(|fault| vec![fault])?;
        let mut faults = incomplete(&corrected);
        if project.editing.require_reason_on_edit {
            faults.extend(unexplained(&corrected));
        }
        outcome(faults)
    }

    /// The form in which a submission is stored: texts as they will be exported, with their
    /// distances, and without the edits that change nothing.
    pub fn measured(&self, trace: &Trace) -> Result<Correction, Fault> {
        let corrected = apply(trace, self)?;
        let texts: Vec<_> =
            corrected.edits.iter().map(|it| (&*it.original_text, &*it.revised.text)).collect();
        let mut edits: Vec<Edit> = (corrected.edits.iter().zip(distances(&texts)))
            .map(|(applied, distance)| Edit {
                step_index: applied.edit.step_index,
                field: applied.edit.field.clone(),
                text: applied.revised.text.to_string(),
                reason: applied.edit.reason.clone(),
                distance: Some(distance),
            })
            .collect();
        // Text in a step that was taken out is kept for the day it is restored, and an ended
        // trace may be given its old answer again.
        let counted: BTreeSet<_> = corrected
            .edits
            .iter()
            .map(|applied| (applied.edit.step_index, &applied.edit.field))
            .collect();
        let kept: BTreeSet<_> = corrected.steps().map(|step| step.index).collect();
        let dormant = |edit: &&Edit| {
            !counted.contains(&(edit.step_index, &edit.field))
                && edit
                    .step_index
                    .map_or(corrected.layout.end.is_some(), |step| !kept.contains(&step))
        };
        edits.extend(
            self.edits.iter().filter(dormant).map(|edit| Edit { distance: None, ..edit.clone() }),
        );
        Ok(Correction {
            edits,
            changes: self.changes.clone(),
            results: self.results.clone(),
            judgements: self.judgements.clone(),
            labels: self.labels.clone(),
        })
    }
}

fn missing(
    step: usize,
    field: &Field,
    trace: &Trace,
    places: &BTreeMap<usize, &Place>,
) -> Option<String> {
    let Some(place) = places.get(&step) else {
        return Some(format!(
            "there is no such step; the trace has {}, counted from 0",
            trace.steps.len()
        ));
    };
    field
        .call()
        .filter(|call| *call >= place.calls())
        .map(|_| format!("there is no such call; the step has {}", place.calls()))
}

fn edit_fault(
    edit: &Edit,
    trace: &Trace,
    project: &Project,
    places: &BTreeMap<usize, &Place>,
) -> Option<String> {
    let editing = &project.editing;
    if let Some(cause) = edit.step_index.and_then(|step| missing(step, &edit.field, trace, places))
    {
        return Some(cause);
    }
    if edit.text.len().max(edit.reason.len()) > FIELD_BYTES {
        return Some(format!("it is longer than the limit of {} MB a field", FIELD_BYTES >> 20));
    }
    let place = edit.step_index.map(|step| places[&step]);
    if editing.allows(place.is_none(), &edit.field, &trace.keys) {
        let beside_calls = place.is_some_and(|place| place.calls() > 0)
            && edit.field.call().is_none()
            && edit.field.role(&trace.keys) != Role::Other;
        let original =
            edit.step_index.and_then(|step| trace.steps.get(step)?.get(&edit.field, &trace.keys));
        return (beside_calls && original.is_none()).then(|| "the step has structured calls; edit `tool_calls[0].name`, `.arguments` or `.result`".into());
    }
    Some(
        match (
            place,
            nearest(&edit.field.to_string(), editing.editable_fields.iter().map(String::as_str)),
        ) {
            (None, _) if editing.edit_final_answer => {
                format!("with a null step_index the field is `{}`", trace.keys.final_answer)
            }
            (None, _) => "this project does not let the final answer be edited".into(),
            (_, Some(field)) => format!("this field is not editable; did you mean `{field}`?"),
            (_, None) => format!(
                "this field is not editable; the config allows [{}]",
                editing.editable_fields.join(", ")
            ),
        },
    )
}

fn incomplete(corrected: &Corrected) -> Vec<Fault> {
    let keys = &corrected.original.keys;
    let mut faults = Vec::new();
    for applied in &corrected.edits {
        let field = &applied.edit.field;
        let cause = match &applied.revised.json {
            Some(Err(error)) if field.role(keys) != Role::Result => {
                format!("not valid JSON: {error}")
            }
            Some(Ok(value))
                if matches!(field, Field::Call(_, CallPart::Arguments))
                    && value.as_object().is_none() =>
            {
                "the arguments must be a JSON object".into()
            }
            _ => continue,
        };
        faults.push(Fault::in_field(applied.edit.step_index, field, cause));
    }
    for step in corrected.steps().filter(|step| step.changed) {
        let filled = |key: &str| match step.step.get(&Field::key(key), keys) {
            Some(Json::Object(fields)) => !fields.is_empty(),
            value => value.is_some_and(|value| !value.text().trim().is_empty()),
        };
        let calls = step.step.calls();
        if calls.iter().any(|call| call.name().trim().is_empty()) {
            faults.push(Fault::in_step(step.index, "a call has no tool name"));
        } else if step.inserted
            && calls.is_empty()
            && ![&*keys.action, &keys.thought, TEXT].into_iter().any(filled)
        {
            faults.push(Fault::in_step(step.index, "the inserted step is empty"));
        }
    }
    if corrected.ends_stale() && corrected.final_answer().is_some() {
        faults.push(Fault::in_field(
            None,
            &corrected.original.answer_field(),
            "a new final answer can follow only a result that was confirmed or edited",
        ));
    }
    faults
}

fn unexplained(corrected: &Corrected) -> Vec<Fault> {
    let keys = &corrected.original.keys;
    let edits = (corrected.edits.iter())
        .filter(|applied| {
            !applied.is_new
                && applied.edit.field.role(keys) != Role::Result
                && applied.edit.reason.trim().is_empty()
        })
        .map(|applied| Fault::in_field(applied.edit.step_index, &applied.edit.field, NO_REASON));
    let inserted: BTreeSet<_> =
        corrected.steps().filter(|step| step.inserted).map(|step| step.index).collect();
    let changes = (corrected.changes.iter())
        .filter(|change| {
            change.reason.trim().is_empty()
                && (change.op == Op::Insert
                    || change.op == Op::End
                    || !inserted.contains(&change.step_index))
        })
        .map(|change| Fault::in_step(change.step_index, NO_REASON));
    edits.chain(changes).collect()
}
