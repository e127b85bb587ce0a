//! The diff, as data.

use std::ops::Range;

use crate::replacements::{Replacement, replacements};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Same,
    Removed,
    Added,
}

/// Without the added pieces a diff spells the old text; without the removed ones, the new.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The bytes of `text` that differ from the word it replaces, where the two are alike.
    pub marks: Vec<Range<usize>>,
}

pub fn diff<'a>(old: &'a str, new: &'a str) -> Vec<Piece<'a>> {
    pieces(old, new, &replacements(old, new, [0..old.len(), 0..new.len()]))
}

pub fn pieces<'a>(old: &'a str, new: &'a str, replacements: &[Replacement]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::with_capacity(3 * replacements.len() + 1);
    let mut push = |kind, text: &'a str, marks| {
        pieces.extend((!text.is_empty()).then_some(Piece { kind, text, marks }))
    };
    let mut done = 0;
    for Replacement { removed, added, marks } in replacements {
        push(Kind::Same, &old[done..removed.start], Vec::new());
        push(Kind::Removed, &old[removed.clone()], marks.0.clone());
        push(Kind::Added, &new[added.clone()], marks.1.clone());
        done = removed.end;
    }
    push(Kind::Same, &old[done..], Vec::new());
    pieces
}
