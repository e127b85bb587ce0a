//! Applies the edits step by step, and works out which results they leave stale.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::{CorrectedStep, Correction, Edit, FieldEdit, Layout, Place, Utterance, revise};
use crate::trace::{CALLS, CallPart, Role};
use crate::{Call, Field, Step, Trace};

/// The state carried from one step to the next.
pub struct Walk<'a> {
    original: &'a Trace,
    edits: BTreeMap<Option<usize>, Vec<&'a Edit>>,
    checks: BTreeMap<(usize, &'a Field), bool>,
    pub applied: Vec<FieldEdit<'a>>,
    records_results: bool,
    /// Whether a call was taken away since the last result.
    pub disturbed: bool,
    /// Moved steps that act and have not come up yet.
    still_to_come: BTreeSet<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(original: &'a Trace, correction: &'a Correction, layout: &Layout) -> Self {
        let mut edits = BTreeMap::<_, Vec<_>>::new();
        for edit in &correction.edits {
            edits.entry(edit.step_index).or_default().push(edit);
        }
        // New fields join a step in one order, however the edits are listed.
        edits.values_mut().for_each(|edits| edits.sort_by_key(|edit| &edit.field));
        let acts = |place: &&Place| {
            place.moved && !original.steps[place.index].acts(&original.keys).is_empty()
        };
        Walk {
            original,
            edits,
            checks: correction
                .results
                .iter()
                .map(|check| ((check.step_index, &check.field), check.still_right))
                .collect(),
            applied: Vec::new(),
            records_results: !correction.changes.is_empty() && original.records_results(),
            disturbed: false,
            still_to_come: layout.places().filter(acts).map(|place| place.index).collect(),
        }
    }

    pub fn step(&mut self, place: &Place, is_end: bool) -> CorrectedStep<'a> {
        let (original, keys) = (self.original, &self.original.keys);
        let mut step = match place.inserted {
            true => Cow::Owned(original.blank_step()),
            false => Cow::Borrowed(&original.steps[place.index]),
        };
        for _ in 0..place.added_calls {
            step.to_mut().calls_mut(keys).push(Call::blank());
        }
        let is_new = |field: &Field| {
            place.inserted || field.call().is_some_and(|call| call >= place.first_calls)
        };
        let is_removed =
            |field: &Field| field.call().is_some_and(|call| place.removed_calls.contains(&call));

        let first_edit = self.applied.len();
        for edit in self.edits.remove(&Some(place.index)).unwrap_or_default() {
            if !is_removed(&edit.field) {
                self.edit(&mut step, edit, is_new(&edit.field));
            }
        }
        let edited: Vec<&Field> =
            self.applied[first_edit..].iter().map(|applied| &applied.edit.field).collect();

        if place.inserted && step.0[keys.action.as_str()].as_str() == Some("") {
            step.to_mut().0.take(&keys.action);
        }
        if !place.inserted {
            // A call that was moved later left a gap before the first step that used to follow it.
            while let Some(moved) = self.still_to_come.first().filter(|at| **at <= place.index) {
                self.disturbed |= *moved < place.index;
                self.still_to_come.pop_first();
            }
        }
        let acts = |step: &Step| Utterance::of_step(step, keys).acts();
        let erased = !(edited.is_empty() || place.inserted || acts(&step))
            && acts(&original.steps[place.index]);
        let mut doubted = Vec::new();
        if erased {
            self.disturbed = true;
        } else if self.disturbed
            || place.moved
            || place.inserted
            || !edited.is_empty()
            || place.added_calls > 0
            || !place.removed_calls.is_empty()
        {
            for act in step.acts(keys) {
                let result = act.result(keys);
                if is_removed(&act) {
                    self.disturbed |= !is_new(&act);
                } else if step.get(&result, keys).is_some() || is_new(&act) && self.records_results
                {
                    let rewritten = edited.iter().any(|field| {
                        field.role(keys) == Role::Action && field.result(keys) == result
                    });
                    if std::mem::take(&mut self.disturbed)
                        || rewritten
                        || place.moved
                        || is_new(&act)
                    {
                        doubted.push(result);
                    }
                }
            }
        }
        let holds = |result: &Field| {
            let check = self.checks.get(&(place.index, result)).copied();
            step.get(result, keys).is_some() && check.unwrap_or_else(|| edited.contains(&result))
        };
        let stale: Vec<Field> = doubted.iter().filter(|result| !holds(result)).cloned().collect();

        if is_end {
            stale.iter().for_each(|result| step.to_mut().clear_result(result, keys));
        }
        if !place.removed_calls.is_empty() {
            let calls = step.to_mut().calls_mut(keys);
            let mut positions = 0..;
            calls.retain(|_| {
                positions.next().is_some_and(|call| !place.removed_calls.contains(&call))
            });
            if calls.is_empty() {
                step.to_mut().0.take(CALLS);
            }
        }
        let calls_differ = (0..place.calls()).any(|call| {
            (call >= place.first_calls) != is_removed(&Field::Call(call, CallPart::Name))
        });
        let changed = place.inserted
            || calls_differ
            || edited.iter().any(|field| field.role(keys) != Role::Result);
        CorrectedStep {
            index: place.index,
            step,
            inserted: place.inserted,
            moved: place.moved,
            changed,
            erased,
            doubted,
            stale,
        }
    }

    /// A trace that was ended early has a final answer only if the correction gives it one.
    pub fn ending(&mut self, ended_early: bool) -> Step {
        let keys = &self.original.keys;
        let edits = self.edits.remove(&None).unwrap_or_default();
        let gives = |key: &str| {
            edits.iter().any(|edit| edit.field == Field::key(key) && !edit.text.trim().is_empty())
        };
        let (answered, reasoned) = (gives(&keys.final_answer), gives(&keys.thought));
        if ended_early && !answered {
            return Step(crate::Object::default().into());
        }
        let mut ending = Cow::Owned(self.original.ending());
        for edit in edits {
            self.edit(&mut ending, edit, false);
        }
        let mut ending = ending.into_owned();
        if ended_early && !reasoned {
            ending.0.take(&keys.thought);
        }
        ending
    }

    fn edit(&mut self, step: &mut Cow<Step>, edit: &'a Edit, is_new: bool) {
        let keys = &self.original.keys;
        let before = step.get(&edit.field, keys);
        let Some(revised) = revise(&edit.field, before, &edit.text) else { return };
        let original_text =
            before.filter(|_| !is_new).map(|value| value.text().into_owned()).unwrap_or_default();
        if edit.field.role(keys) == Role::Result {
            // The source's word that the call failed was about the old result.
            let holder = edit.field.call().map_or(&step.0, |call| &step.0[CALLS][call]);
            if holder.get("failed").is_some() {
                step.to_mut().clear_result(&edit.field, keys);
            }
        }
        step.to_mut().set(&edit.field, revised.value(), keys);
        self.applied.push(FieldEdit { edit, original_text, revised, is_new });
    }
}
