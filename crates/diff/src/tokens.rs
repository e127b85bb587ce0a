//! Where texts are cut: finely for the diff, into words for the count.

use foldhash::{HashMap, HashMapExt};
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Katakana,
    Space,
    /// Punctuation, emoji and ideographs: each is a token of its own.
    Single,
}

fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Class::Word,
        '\n' | '\r' => Class::Single,
        '\u{30A1}'..='\u{30FA}' | 'ー' => Class::Katakana,
        _ if c.is_whitespace() => Class::Space,
        _ if is_unspaced(c) => Class::Single,
        _ if c.is_alphanumeric() => Class::Word,
        _ => Class::Single,
    }
}

/// Whether `c` belongs to a script that is written without spaces between words.
fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && matches!(c,
        '\u{0E00}'..='\u{109F}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{2E80}'..='\u{312F}' // CJK radicals and punctuation, kana, Bopomofo
        | '\u{31F0}'..='\u{A4CF}' // Han, Yi
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF00}'..='\u{FF9F}' // full-width forms, half-width kana
        | '\u{20000}'..='\u{3FFFF}')
}

fn joins(left: char, right: char) -> bool {
    let left = class(left);
    left != Class::Single && left == class(right)
}

/// Words, runs of spaces and single marks. Joined, they give `text` back.
///
/// A lone space goes with the token before it. On their own, spaces would be half of all tokens
/// and match everywhere, which makes a rewrite several times slower to compare.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let (mut start, mut last) = (0, None);
    let mut take = |(at, first): (usize, char)| {
        let is_lone_space = first == ' ' && !text[at + 1..].starts_with(char::is_whitespace);
        if last.is_some_and(|last| !joins(last, first) && (!is_lone_space || last == '\n')) {
            tokens.push(&text[start..at]);
            start = at;
        }
        last = Some(first);
    };
    if text.is_ascii() && !text.contains('\r') {
        text.char_indices().for_each(take);
    } else {
        text.grapheme_indices(true)
            .filter_map(|(at, grapheme)| Some((at, grapheme.chars().next()?)))
            .for_each(&mut take);
    }
    tokens.extend((start < text.len()).then(|| &text[start..]));
    tokens
}

/// Whitespace-separated words, with Unicode word segments inside unspaced scripts.
pub fn words(text: &str) -> Vec<&str> {
    if text.is_ascii() {
        return text.split_whitespace().collect();
    }
    let mut words = Vec::new();
    for mut rest in text.split_whitespace() {
        while let Some(first) = rest.chars().next() {
            let unspaced = is_unspaced(first);
            let (run, tail) =
                rest.split_at(rest.find(|c| is_unspaced(c) != unspaced).unwrap_or(rest.len()));
            if unspaced {
                words.extend(run.split_word_bounds());
            } else {
                words.push(run);
            }
            rest = tail;
        }
    }
    words
}

pub fn is_token_edge(text: &str, at: usize) -> bool {
    let inside = neighbours(text, at).is_some_and(|(left, right)| joins(left, right));
    !inside && GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0) == Ok(true)
}

pub fn is_word_edge(text: &str, at: usize) -> bool {
    let ends_word = |c: char| c.is_whitespace() || matches!(c, '。' | '、');
    neighbours(text, at).is_none_or(|(left, right)| left.is_whitespace() || ends_word(right))
}

fn neighbours(text: &str, at: usize) -> Option<(char, char)> {
    text[..at].chars().next_back().zip(text[at..].chars().next())
}

/// `old` and `new` without the start and the end that they share.
pub struct Trimmed<'a> {
    pub prefix: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

/// Cuts only at places where `is_edge` holds in both texts.
pub fn trim<'a>(old: &'a str, new: &'a str, is_edge: impl Fn(&str, usize) -> bool) -> Trimmed<'a> {
    let cuts = |text: &str, at: usize| text.is_char_boundary(at) && is_edge(text, at);
    let (a, b) = (old.as_bytes(), new.as_bytes());

    let blocks = shared(numbers(a.as_chunks().0), numbers(b.as_chunks().0)) * BLOCK;
    let mut head = blocks + shared(a[blocks..].iter(), b[blocks..].iter());
    while head > 0 && !(cuts(old, head) && cuts(new, head)) {
        head -= 1;
    }

    let (a, b) = (&a[head..], &b[head..]);
    let blocks = shared(numbers(a.as_rchunks().1).rev(), numbers(b.as_rchunks().1).rev()) * BLOCK;
    let mut tail = blocks + shared(a.iter().rev().skip(blocks), b.iter().rev().skip(blocks));
    while tail > 0 && !(cuts(old, old.len() - tail) && cuts(new, new.len() - tail)) {
        tail -= 1;
    }

    Trimmed {
        prefix: &old[..head],
        old: &old[head..old.len() - tail],
        new: &new[head..new.len() - tail],
    }
}

const BLOCK: usize = size_of::<u128>();

/// WASM compares slices a byte at a time, and numbers many times faster.
fn numbers(blocks: &[[u8; BLOCK]]) -> impl DoubleEndedIterator<Item = u128> {
    blocks.iter().copied().map(u128::from_ne_bytes)
}

fn shared<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

/// The bytes of both texts between their first and last difference: what a diff has to work on.
pub fn changed_len(old: &str, new: &str) -> usize {
    let middle = trim(old, new, is_token_edge);
    middle.old.len() + middle.new.len()
}

/// The first byte at which two texts differ, if they do.
pub fn first_difference(old: &str, new: &str) -> Option<usize> {
    let at = trim(old, new, |_, _| true).prefix.len();
    (at < old.len().max(new.len())).then_some(at)
}

/// Gives equal tokens equal numbers, counted from 0, which are quicker to compare.
pub fn number<'a>(old: &[&'a str], new: &[&'a str]) -> [Vec<u32>; 2] {
    let mut seen = HashMap::with_capacity(old.len() + new.len());
    [old, new].map(|tokens| {
        let id = |token| {
            let next = seen.len() as u32;
            *seen.entry(token).or_insert(next)
        };
        tokens.iter().copied().map(id).collect()
    })
}
