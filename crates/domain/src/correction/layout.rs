//! Where each step stands once the step changes are applied.

use super::order::Order;
use super::{Change, Fault, Op};
use crate::Trace;
use crate::limits::STEPS_PER_TRACE;
use crate::trace::CALLS;

/// Every step and user turn in its corrected order, with the ones that were taken out.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub slots: Vec<Slot>,
    /// The step at which the trace was ended.
    pub end: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// An index into the trace's user turns, and whether the trace ends before it.
    Turn {
        index: usize,
        cut: bool,
    },
    Step(Place),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub index: usize,
    pub fate: Fate,
    pub inserted: bool,
    /// Whether it was moved, and is now out of its original order.
    pub moved: bool,
    /// How many calls it had before any was added.
    pub first_calls: usize,
    pub added_calls: usize,
    pub removed_calls: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Kept,
    Deleted,
    /// The trace ends before it.
    Cut,
}

impl Place {
    pub fn calls(&self) -> usize {
        self.first_calls + self.added_calls
    }
}

impl Slot {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Slot::Step(place) => Some(place),
            Slot::Turn { .. } => None,
        }
    }
}

impl Layout {
    pub fn new(trace: &Trace, changes: &[Change]) -> Result<Layout, Fault> {
        let mut slots = Vec::with_capacity(trace.steps.len() + trace.user_turns.len());
        let mut turns = trace.user_turns.iter().enumerate().peekable();
        for (index, step) in trace.steps.iter().enumerate() {
            while let Some((index, _)) = turns.next_if(|(_, turn)| turn.before_step <= index) {
                slots.push(Slot::Turn { index, cut: false });
            }
            slots.push(Slot::Step(Place {
                index,
                first_calls: step.0[CALLS].items().len(),
                ..Place::default()
            }));
        }
        slots.extend(turns.map(|(index, _)| Slot::Turn { index, cut: false }));

        if changes.is_empty() {
            return Ok(Layout { slots, end: None });
        }
        if changes.len() > STEPS_PER_TRACE {
            return Err(Fault {
                step_index: None,
                field: None,
                cause: format!("more than {STEPS_PER_TRACE} step changes"),
            });
        }
        let mut order = Order::new(slots);
        let new_calls = trace.blank_step().calls().len();
        for change in changes {
            make(change, &mut order, trace, new_calls)
                .map_err(|cause| Fault::in_step(change.step_index, cause))?;
        }
        let end = changes.iter().rfind(|change| change.op == Op::End).map(|end| end.step_index);
        let mut layout = Layout { slots: order.into_slots(), end };
        layout.cut();
        layout.settle_moves(trace);
        Ok(layout)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.slots.iter().filter_map(Slot::place)
    }

    pub fn position(&self, step: usize) -> Option<usize> {
        self.slots.iter().position(|slot| slot.place().is_some_and(|place| place.index == step))
    }

    fn cut(&mut self) {
        let Some(end) = self.end.and_then(|end| self.position(end)) else { return };
        for slot in &mut self.slots[end + 1..] {
            match slot {
                Slot::Turn { cut, .. } => *cut = true,
                Slot::Step(place) => place.fate = Fate::Cut,
            }
        }
    }

    /// A step that was moved back, or only past steps that are gone, has not moved.
    fn settle_moves(&mut self, trace: &Trace) {
        let rank = |slot: &Slot| match slot {
            Slot::Turn { index, cut: false } => Some(2 * trace.user_turns[*index].before_step),
            Slot::Step(place) if !place.inserted && place.fate == Fate::Kept => {
                Some(2 * place.index + 1)
            }
            _ => None,
        };
        let ranks: Vec<_> = self.slots.iter().map(rank).collect();
        let mut lowest_after = vec![usize::MAX; ranks.len() + 1];
        for (at, rank) in ranks.iter().enumerate().rev() {
            lowest_after[at] = lowest_after[at + 1].min(rank.unwrap_or(usize::MAX));
        }
        let mut highest_before = 0;
        for (at, (slot, rank)) in self.slots.iter_mut().zip(ranks).enumerate() {
            if let Slot::Step(place) = slot {
                place.moved &=
                    rank.is_some_and(|rank| highest_before > rank || lowest_after[at] < rank);
            }
            highest_before = highest_before.max(rank.unwrap_or(0));
        }
    }
}

/// An inserted step starts with `new_calls` calls.
fn make(change: &Change, order: &mut Order, trace: &Trace, new_calls: usize) -> Result<(), String> {
    let index = change.step_index;
    let Some(place) = order.place(index) else {
        let place = Place { index, inserted: true, first_calls: new_calls, ..Place::default() };
        return match change.op {
            Op::Insert => put(Slot::Step(place), order, change),
            _ => Err("there is no such step".into()),
        };
    };
    match change.op {
        Op::Insert => {
            let least = trace.steps.len();
            return Err(format!("an inserted step needs an unused step_index, {least} or above"));
        }
        Op::Delete => place.fate = Fate::Deleted,
        Op::End => {}
        Op::AddCall => place.added_calls += 1,
        Op::RemoveCall => {
            let call = change
                .call
                .filter(|call| *call < place.calls())
                .ok_or("`call` must be the index of one of its calls")?;
            place.removed_calls.push(call);
        }
        Op::Move => {
            place.moved = !place.inserted;
            order.take(index).map(|slot| put(slot, order, change)).transpose()?;
        }
    }
    Ok(())
}

fn put(slot: Slot, order: &mut Order, change: &Change) -> Result<(), String> {
    let missing =
        |anchor| format!("there is no other step with step_index {anchor} to put it beside");
    let gap = match (change.before, change.after) {
        (Some(_), Some(_)) => return Err("give `before` or `after`, not both".into()),
        (Some(step), None) => order.before(step).ok_or_else(|| missing(step))?,
        (None, Some(step)) => order.after(step).ok_or_else(|| missing(step))?,
        (None, None) => order.end(),
    };
    order.put(slot, gap);
    Ok(())
}
