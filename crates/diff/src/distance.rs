//! Levenshtein distances.

use rapidfuzz::distance::{levenshtein, osa};
use serde::{Deserialize, Serialize};

use crate::tokens::{is_word_edge, number, trim, words};

/// An exact distance costs the changed length times the distance: most of an hour for two
/// unrelated fields of 8 MB. This much takes seconds, and covers 370,000 characters rewritten whole.
const BUDGET: u64 = 1 << 37;

/// Guesses that only decide where the search starts.
const CHARS_PER_WORD: usize = 7;
const FEW_KEYSTROKES: usize = 16;

/// Single-element insertions, deletions and replacements that turn one text into another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distance {
    /// Counted on Unicode scalar values.
    pub chars: usize,
    /// Counted on whitespace-separated words, and word segments in unspaced scripts.
    pub words: usize,
    /// The rewrite was too large to count exactly, and these are upper bounds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_most: bool,
}

pub fn distance(old: &str, new: &str) -> Distance {
    distances(&[(old, new)])[0]
}

/// Just as exact, and sooner found if `last` is the distance of a few keystrokes ago.
pub fn distance_near(old: &str, new: &str, last: Distance) -> Distance {
    measure(&[(old, new)], last)[0]
}

/// The distance of each old and new text. They share one budget, so many take no longer than one.
pub fn distances(pairs: &[(&str, &str)]) -> Vec<Distance> {
    measure(pairs, Distance::default())
}

fn measure(pairs: &[(&str, &str)], last: Distance) -> Vec<Distance> {
    let words = pairs.iter().map(|(old, new)| {
        let middle = trim(old, new, is_word_edge);
        (number(&words(middle.old), &words(middle.new)), last.words + FEW_KEYSTROKES)
    });
    let words = count_all(words.collect());
    let chars = pairs.iter().zip(&words).map(|((old, new), words)| {
        let middle = trim(old, new, |_, _| true);
        let texts = [middle.old, middle.new].map(|text| text.chars().map(u32::from).collect());
        let more = words.edits.saturating_sub(last.words) * CHARS_PER_WORD;
        (texts, last.chars + more + FEW_KEYSTROKES)
    });
    let chars = count_all(chars.collect());
    let join = |(chars, words): (Count, Count)| Distance {
        chars: chars.edits,
        words: words.edits,
        at_most: !(chars.exact && words.exact),
    };
    chars.into_iter().zip(words).map(join).collect()
}

struct Count {
    edits: usize,
    exact: bool,
}

/// Each pair comes with a guess at its distance.
fn count_all(pairs: Vec<([Vec<u32>; 2], usize)>) -> Vec<Count> {
    let length: usize = pairs.iter().map(|([a, b], _)| a.len().max(b.len())).sum();
    let reach = usize::try_from(BUDGET / length.max(1) as u64).unwrap_or(usize::MAX);
    let count = |([a, b], guess): ([Vec<u32>; 2], usize)| {
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        // A short side keeps the work down by itself, however great the distance.
        let edits = levenshtein(
            &short,
            &long,
            guess,
            if short.len() <= reach { long.len() } else { reach },
        );
        Count { edits: edits.unwrap_or(long.len()), exact: edits.is_some() }
    };
    pairs.into_iter().map(count).collect()
}

/// `None` if it is more than `limit`.
fn levenshtein(short: &[u32], long: &[u32], guess: usize, limit: usize) -> Option<usize> {
    // With a hint the search starts in a narrow band, so a few edits cost little at any length.
    let hint = (long.len() - short.len()).max(guess);
    let args = levenshtein::Args::default().score_hint(hint).score_cutoff(limit);
    // The plain function multiplies the two lengths, which overflows in 32-bit WASM.
    levenshtein::BatchComparator::new(short.iter().copied())
        .distance_with_args(long.iter().copied(), &args)
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let slips = (word.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .map(|candidate| (osa::distance(word.chars(), candidate.to_lowercase().chars()), candidate))
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
