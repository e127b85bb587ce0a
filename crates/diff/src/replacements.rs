//! The stretches of one text that another replaces, as a reader would pick them.

use std::ops::Range;

use rapidfuzz::distance::indel;
use unicode_segmentation::UnicodeSegmentation;

use crate::changes::{Change, changes};
use crate::tokens::{is_token_edge, tokens, trim};

/// Past this many changed bytes, whole lines are compared.
const LINE_DIFF_FROM: usize = 400_000;
/// Letters are marked inside replacements up to this many bytes.
const MARK_UP_TO: usize = 64;

type Marks = Vec<Range<usize>>;

pub struct Replacement {
    pub removed: Range<usize>,
    pub added: Range<usize>,
    /// The letters that differ on each side, counted from that side's start.
    pub marks: (Marks, Marks),
}

/// Compares the parts `within` the old and the new text.
pub fn replacements(old: &str, new: &str, within: Change) -> Vec<Replacement> {
    let middle = trim(&old[within[0].clone()], &new[within[1].clone()], is_token_edge);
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
    let starts = within.map(|part| part.start + middle.prefix.len());
    let changes = changes(&a, &b, starts).into_iter().map(without_shared_space);
    // A lone space between two changes would cut a rewritten phrase into confetti.
    let joined = join(changes.collect(), |gap| matches!(&old[gap], "" | " "));
    let marked = |[removed, added]: Change| {
        let marks = marks(&old[removed.clone()], &new[added.clone()]);
        Replacement { removed, added, marks }
    };
    joined.into_iter().map(marked).collect()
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

fn marks(removed: &str, added: &str) -> (Marks, Marks) {
    if removed.is_empty() || added.is_empty() || removed.len().max(added.len()) > MARK_UP_TO {
        return Default::default();
    }
    let too_many = |differing: usize| differing * 2 > removed.len() + added.len();
    // A lower bound, which rules out most pairs at a fraction of a diff's cost.
    if too_many(indel::distance(removed.bytes(), added.bytes())) {
        return Default::default();
    }
    let [a, b] = [removed, added].map(|text| text.graphemes(true).collect::<Vec<_>>());
    let changes = join(changes(&a, &b, [0, 0]), |gap| gap.len() <= 1);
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
