//! The diff, as data.

use std::ops::Range;

use rapidfuzz::distance::indel;
use unicode_segmentation::UnicodeSegmentation;

use crate::changes::{Change, changes};
use crate::tokens::{is_token_edge, tokens, trim};

/// Past this many changed bytes, whole lines are compared.
const LINE_DIFF_FROM: usize = 400_000;
/// Letters are marked inside replacements up to this many bytes.
const MARK_UP_TO: usize = 64;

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
    let middle = trim(old, new, is_token_edge);
    let by_line = middle.old.len() + middle.new.len() > LINE_DIFF_FROM;
    let [a, b] = [middle.old, middle.new].map(|text| match by_line {
        true => text.split_inclusive('\n').collect(),
        false => tokens(text),
    });

    let without_shared_space = |[removed, added]: Change| {
        let inner = trim(&old[removed.clone()], &new[added.clone()], is_token_edge);
        [(removed, inner.old), (added, inner.new)].map(|(range, text)| {
            let start = range.start + inner.prefix.len();
            start..start + text.len()
        })
    };
    let changes = changes(&a, &b, middle.prefix.len()).into_iter().map(without_shared_space);
    // A lone space between two changes would cut a rewritten phrase into confetti.
    let joined = join(changes.collect(), |gap| matches!(&old[gap], "" | " "));

    let mut pieces = Vec::new();
    let mut push = |kind, text: &'a str, marks| {
        pieces.extend((!text.is_empty()).then_some(Piece { kind, text, marks }))
    };
    let mut done = 0;
    for [removed, added] in joined {
        push(Kind::Same, &old[done..removed.start], Vec::new());
        done = removed.end;
        let (removed, added) = (&old[removed], &new[added]);
        let (removed_marks, added_marks) = marks(removed, added);
        push(Kind::Removed, removed, removed_marks);
        push(Kind::Added, added, added_marks);
    }
    push(Kind::Same, &old[done..], Vec::new());
    pieces
}

/// Makes one change of two that have only a negligible part of the old text between them.
fn join(mut changes: Vec<Change>, negligible: impl Fn(Range<usize>) -> bool) -> Vec<Change> {
    changes.dedup_by(|[removed, added], [before, after]| {
        let joins = negligible(before.end..removed.start);
        if joins {
            (before.end, after.end) = (removed.end, added.end);
        }
        joins
    });
    changes
}

fn marks(removed: &str, added: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    if removed.is_empty() || added.is_empty() || removed.len().max(added.len()) > MARK_UP_TO {
        return Default::default();
    }
    let too_many = |differing: usize| differing * 2 > removed.len() + added.len();
    // A lower bound, which rules out most pairs at a fraction of a diff's cost.
    if too_many(indel::distance(removed.bytes(), added.bytes())) {
        return Default::default();
    }
    let [a, b] = [removed, added].map(|text| text.graphemes(true).collect::<Vec<_>>());
    let changes = join(changes(&a, &b, 0), |gap| gap.len() <= 1);
    if too_many(changes.iter().flatten().map(Range::len).sum()) {
        return Default::default();
    }
    let side = |side: usize| {
        changes
            .iter()
            .map(|change| change[side].clone())
            .filter(|range| !range.is_empty())
            .collect()
    };
    (side(0), side(1))
}
