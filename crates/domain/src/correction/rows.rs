//! Which turns of a corrected trace are worth training on, and what the original did instead.

use super::{Corrected, CorrectedStep, Entry, Slot, Utterance};
use crate::Trace;

/// A turn of the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// By `step_index`.
    Step(usize),
    FinalAnswer,
}

/// A point at which the corrected trace does something else than the original did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The history is `entries[..at]`. The corrected trace goes on with `entries[at]`, or with
    /// the final answer when `at` is past them all.
    pub at: usize,
    pub chosen: Next,
    /// What the original did there; `None` if it did nothing more before the user's next turn.
    pub rejected: Option<Next>,
    /// Whether the history holds a stale result, which keeps the row out of the trainer formats.
    pub behind_stale: bool,
}

impl Corrected<'_> {
    /// One row for each of the agent's messages that differs. A step that waits for nothing, such
    /// as a lone thought, is part of the next step's message, and so shares its row.
    pub fn rows(&self) -> Vec<Row> {
        let (original, keys) = (self.original, &self.original.keys);
        let mut turns = self.layout.slots.iter().filter_map(|slot| match slot {
            Slot::Turn { index, .. } => Some(*index),
            Slot::Step(_) => None,
        });
        let mut cursor = Cursor::new(self);
        let mut rows = Vec::new();
        let (mut behind_stale, mut message_has_row) = (false, false);

        for (at, entry) in self.entries.iter().enumerate() {
            let Entry::Step(step) = entry else {
                turns.next().into_iter().for_each(|turn| cursor.pass_turn(turn));
                message_has_row = false;
                continue;
            };
            let said = Utterance::of_corrected(step, keys);
            let rejected = cursor.next();
            match rejected {
                // This also lets the second of two equal steps stand for a deleted first one.
                Some(Next::Step(index))
                    if index == step.index && !step.changed
                        || said.same_as(&Utterance::of_step(&original.steps[index], keys)) =>
                {
                    cursor.pass_step(index)
                }
                // A step that was emptied is as good as deleted.
                _ if said.is_empty() => {}
                _ => {
                    if !std::mem::replace(&mut message_has_row, true) {
                        let chosen = Next::Step(step.index);
                        rows.push(Row { at, chosen, rejected, behind_stale });
                    }
                    self.advance(&mut cursor, at, step);
                }
            }
            message_has_row &= !said.ends_message();
            behind_stale |= !step.stale.is_empty();
        }

        let (said, rejected, ending) =
            (Utterance::of_ending(&self.ending, keys), cursor.next(), original.ending());
        let is_old = rejected.is_some_and(|rejected| {
            said.same_as(&match rejected {
                Next::Step(index) => Utterance::of_step(&original.steps[index], keys),
                Next::FinalAnswer => Utterance::of_ending(&ending, keys),
            })
        });
        if !(said.text.is_empty() || is_old || message_has_row) {
            let at = self.entries.len();
            rows.push(Row { at, chosen: Next::FinalAnswer, rejected, behind_stale });
        }
        rows
    }

    /// Moves on from `step`, which is not what the original did next. Only the order of the steps
    /// counts, so a swap gives the same row whichever of the two was moved.
    fn advance(&self, cursor: &mut Cursor, at: usize, step: &CorrectedStep) {
        if step.inserted {
            // Inserting a step beside a deleted one replaces it.
            if let Some(Next::Step(index)) = cursor.next()
                && !cursor.kept[index]
            {
                cursor.pass_step(index);
            }
            return;
        }
        let follower = self.entries[at + 1..].iter().find_map(|entry| match entry {
            Entry::Step(next) if !next.inserted => Some(next.index),
            _ => None,
        });
        match follower.is_some_and(|follower| follower < step.index) {
            true => cursor.done[step.index] = true,
            false => cursor.pass_step(step.index),
        }
    }
}

/// How far the original had come at some point of the corrected trace.
struct Cursor<'a> {
    original: &'a Trace,
    step: usize,
    /// The first step after the last user turn.
    floor: usize,
    next_turn: usize,
    done: Vec<bool>,
    /// Which of its steps the corrected trace has.
    kept: Vec<bool>,
}

impl<'a> Cursor<'a> {
    fn new(corrected: &Corrected<'a>) -> Self {
        let original = corrected.original;
        let done = vec![false; original.steps.len()];
        let mut kept = done.clone();
        corrected.steps().filter(|step| !step.inserted).for_each(|step| kept[step.index] = true);
        Cursor { original, step: 0, floor: 0, next_turn: 0, done, kept }
    }

    /// The first step from here that the history does not hold, unless the user spoke first.
    fn next(&self) -> Option<Next> {
        let count = self.done.len();
        let turn = self.original.user_turns.get(self.next_turn);
        let until = turn.map_or(count, |turn| turn.before_step.min(count));
        let answer = turn.is_none() && self.original.final_answer.is_some();
        let step = (self.step..until).find(|step| !self.done[*step]);
        step.map(Next::Step).or(answer.then_some(Next::FinalAnswer))
    }

    fn pass_step(&mut self, index: usize) {
        self.done[index] = true;
        self.step = self.floor.max(index + 1);
    }

    fn pass_turn(&mut self, index: usize) {
        self.floor = self.original.user_turns[index].before_step;
        self.step = self.floor;
        self.next_turn = index + 1;
    }
}

#[cfg(test)]
mod tests;
