//! The rows of the editor's lists, and the numbers that key them.

use emend_domain::correction::Slot;
use leptos::prelude::*;

use super::Editor;

/// A step or a user's turn, by its index.
pub enum Row {
    Step(usize),
    Turn(usize),
}

impl Row {
    pub fn from_key(key: usize) -> Row {
        if key.is_multiple_of(2) { Row::Step(key / 2) } else { Row::Turn(key / 2) }
    }
}

impl Editor {
    pub fn row_keys(self) -> Memo<Vec<usize>> {
        let key = |slot: &Slot| match slot {
            Slot::Step(place) => 2 * place.index,
            Slot::Turn { index, .. } => 2 * index + 1,
        };
        Memo::new(move |_| self.layout.read().slots.iter().map(key).collect())
    }
}
