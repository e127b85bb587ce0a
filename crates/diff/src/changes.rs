//! Where two lists of tokens differ.

use std::convert::Infallible;
use std::ops::Range;

use similar::algorithms::{Capture, Compact, DiffHook, Replace};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use crate::tokens::number;

/// The bytes that were removed, and those that were added.
pub type Change = [Range<usize>; 2];

/// The lists begin at the bytes `starts` of their texts.
pub fn changes(old: &[&str], new: &[&str], starts: [usize; 2]) -> Vec<Change> {
    let [a, b] = number(old, new);
    let Ok(ops) = tidy_ops(&a, &b);
    let mut at = starts;
    let mut changes = Vec::new();
    for op in ops {
        let change =
            [(0, &old[op.old_range()]), (1, &new[op.new_range()])].map(|(side, tokens)| {
                let from = at[side];
                at[side] += tokens.iter().map(|token| token.len()).sum::<usize>();
                from..at[side]
            });
        changes.extend((op.tag() != DiffTag::Equal).then_some(change));
    }
    changes
}

/// The matches as a diff, with changes slid together where they can be.
fn tidy_ops(old: &[u32], new: &[u32]) -> Result<Vec<DiffOp>, Infallible> {
    let mut ops = Compact::new(Replace::new(Capture::new()), old, new);
    let matches = matches(old, new);
    let runs = matches.chunk_by(|(a, b), next| (a + 1, b + 1) == *next);
    let mut done = (0, 0);
    for ((a, b), len) in runs.map(|run| (run[0], run.len())).chain([((old.len(), new.len()), 0)]) {
        if a > done.0 {
            ops.delete(done.0, a - done.0, done.1)?;
        }
        if b > done.1 {
            ops.insert(a, done.1, b - done.1)?;
        }
        if len > 0 {
            ops.equal(a, b, len)?;
        }
        done = (a + len, b + len);
    }
    ops.finish()?;
    Ok(ops.into_inner().into_inner().into_ops())
}

/// The old and the new place of each token that stays.
///
/// A token that the other list lacks cannot stay, and most of a rewrite is such tokens. Leaving
/// them out makes the search several times faster; `similar` does so only for long lists.
fn matches(old: &[u32], new: &[u32]) -> Vec<(usize, usize)> {
    let shared = |own: &[u32], other: &[u32]| -> (Vec<usize>, Vec<u32>) {
        let mut in_other = vec![false; own.len() + other.len()];
        other.iter().for_each(|token| in_other[*token as usize] = true);
        own.iter().copied().enumerate().filter(|(_, token)| in_other[*token as usize]).unzip()
    };
    let ((old_places, a), (new_places, b)) = (shared(old, new), shared(new, old));
    let ops = capture_diff_slices(Algorithm::Myers, &a, &b);
    let equal = ops.iter().filter(|op| op.tag() == DiffTag::Equal);
    equal
        .flat_map(|op| op.old_range().zip(op.new_range()))
        .map(|(a, b)| (old_places[a], new_places[b]))
        .collect()
}
