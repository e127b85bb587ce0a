//! What the correction amounts to, from the same code that writes the exports.

use std::collections::BTreeMap;

use emend_domain::correction::{Draft, Fate, Next};
use emend_domain::trace::Role;
use emend_domain::{Correction, Field, Trace, apply};
use emend_exports::pair_count;

use super::StepId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub edited: bool,
    pub doubted: Vec<Field>,
    pub stale: Vec<Field>,
    /// The step whose stale result keeps this change out of the trainer formats.
    pub behind: Option<usize>,
    /// Whether a step change here asks for a reason.
    pub changed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub fields: usize,
    pub inserted: usize,
    pub deleted: usize,
    pub moved: usize,
    pub pairs: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Only steps with something to show.
    pub marks: BTreeMap<StepId, Marks>,
    pub is_edited: bool,
    pub finds_fault: bool,
    pub ends_stale: bool,
    pub counts: Counts,
    /// The step whose stale result holds later changes back.
    pub blocking: Option<usize>,
}

impl Summary {
    pub fn new(draft: &Draft, trace: &Trace) -> Summary {
        match draft.submission(trace) {
            correction if correction == Correction::default() => Summary::default(),
            correction => Summary::of(&correction, trace),
        }
    }

    fn of(correction: &Correction, trace: &Trace) -> Summary {
        let Ok(corrected) = apply(trace, correction) else { return Summary::default() };
        let mut marks = BTreeMap::<StepId, Marks>::new();
        for step in corrected.steps().filter(|step| step.changed || !step.doubted.is_empty()) {
            marks.insert(
                Some(step.index),
                Marks {
                    edited: step.changed,
                    doubted: step.doubted.clone(),
                    stale: step.stale.clone(),
                    ..Marks::default()
                },
            );
        }
        for applied in &corrected.edits {
            marks.entry(applied.edit.step_index).or_default().edited = true;
        }
        for change in &corrected.changes {
            marks.entry(Some(change.step_index)).or_default().changed = true;
        }

        let rows = corrected.rows();
        let first_stale =
            corrected.steps().find(|step| !step.stale.is_empty()).map(|step| step.index);
        for row in rows.iter().filter(|row| row.behind_stale) {
            let step = match row.chosen {
                Next::Step(step) => Some(step),
                Next::FinalAnswer => None,
            };
            marks.entry(step).or_default().behind = first_stale;
        }

        let places = |test: fn(&emend_domain::correction::Place) -> bool| {
            corrected.layout.places().filter(|place| test(place)).count()
        };
        let fields = corrected
            .edits
            .iter()
            .filter(|applied| {
                !applied.is_new && applied.edit.field.role(&trace.keys) != Role::Result
            })
            .count();
        let counts = Counts {
            fields,
            inserted: places(|place| place.inserted && place.fate == Fate::Kept),
            deleted: places(|place| !place.inserted && place.fate != Fate::Kept),
            moved: places(|place| place.moved),
            pairs: pair_count(&corrected, &correction.judgements),
        };
        Summary {
            marks,
            is_edited: corrected.is_edited(),
            finds_fault: correction.judgements.iter().any(|judgement| judgement.finds_fault()),
            ends_stale: corrected.ends_stale(),
            counts,
            blocking: first_stale.filter(|_| rows.iter().any(|row| row.behind_stale)),
        }
    }
}
