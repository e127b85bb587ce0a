//! The slots of a trace while step changes reorder them. Each change takes the same time however
//! long the trace is.

use std::collections::HashMap;

use super::{Place, Slot};

/// A ring of links. Link 0 holds no slot, and joins the last to the first.
pub struct Order {
    links: Vec<Link>,
    steps: HashMap<usize, usize>,
}

#[derive(Default)]
struct Link {
    slot: Option<Slot>,
    previous: usize,
    next: usize,
}

/// The place between two slots.
#[derive(Clone, Copy)]
pub struct Gap {
    after: usize,
}

impl Order {
    pub fn new(slots: Vec<Slot>) -> Order {
        let mut order = Order { links: vec![Link::default()], steps: HashMap::new() };
        slots.into_iter().for_each(|slot| order.put(slot, order.end()));
        order
    }

    pub fn place(&mut self, step: usize) -> Option<&mut Place> {
        match &mut self.links[*self.steps.get(&step)?].slot {
            Some(Slot::Step(place)) => Some(place),
            _ => None,
        }
    }

    pub fn before(&self, step: usize) -> Option<Gap> {
        self.steps.get(&step).map(|at| Gap { after: self.links[*at].previous })
    }

    pub fn after(&self, step: usize) -> Option<Gap> {
        self.steps.get(&step).map(|at| Gap { after: *at })
    }

    pub fn end(&self) -> Gap {
        Gap { after: self.links[0].previous }
    }

    pub fn put(&mut self, slot: Slot, Gap { after: previous }: Gap) {
        let (at, next) = (self.links.len(), self.links[previous].next);
        self.steps.extend(slot.place().map(|place| (place.index, at)));
        self.links.push(Link { slot: Some(slot), previous, next });
        self.links[previous].next = at;
        self.links[next].previous = at;
    }

    /// Its link stays behind, empty.
    pub fn take(&mut self, step: usize) -> Option<Slot> {
        self.links[self.steps.remove(&step)?].slot.take()
    }

    pub fn into_slots(mut self) -> Vec<Slot> {
        let (mut slots, mut at) = (Vec::new(), self.links[0].next);
        while at != 0 {
            slots.extend(self.links[at].slot.take());
            at = self.links[at].next;
        }
        slots
    }
}
