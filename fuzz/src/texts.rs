//! What works on text alone.

use emend_diff::{Differ, Kind, as_typed, distance, keep_line_ends, markup};
use emend_domain::Json;
use serde_json::Value;
use serde_json::value::RawValue;

/// `Json::parse` agrees with serde_json, and whatever is read can be written and read again.
pub fn json(text: &str) {
    let strict = Json::parse(text);
    // A `Value` refuses huge numbers, and a `RawValue` takes any depth and half surrogate pairs.
    match &strict {
        Ok(_) => drop(serde_json::from_str::<&RawValue>(text).unwrap()),
        Err(_) => drop(serde_json::from_str::<Value>(text).unwrap_err()),
    }
    if let (Ok(ours), Ok(theirs)) = (&strict, serde_json::from_str::<Value>(text)) {
        assert_eq!(serde_json::from_str::<Value>(&ours.to_string()).unwrap(), theirs);
    }
    let python = Json::python_prefix(text).map(|(value, _)| value);
    for value in [strict.ok(), Json::parse_lenient(text).ok(), python].into_iter().flatten() {
        for written in [value.to_string(), format!("{value:#}"), value.spaced()] {
            assert_eq!(Json::parse(&written).unwrap(), value);
        }
        value.readable();
    }
}

/// The two halves of `text` are the old and the new.
pub fn diff(text: &str) {
    let (old, new) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let mut differ = Differ::default();
    // As if its middle letter were typed last.
    let (head, tail) = new.split_at(new.floor_char_boundary(new.len() / 2));
    let before = format!("{head}{}", &tail[tail.ceil_char_boundary(1)..]);
    for new in [&before, new] {
        let pieces = differ.diff(old, new);
        let without = |kind| -> String {
            pieces.iter().filter(|piece| piece.kind != kind).map(|piece| piece.text).collect()
        };
        assert_eq!([without(Kind::Added), without(Kind::Removed)], [old, new]);
        markup(&pieces, old.len(), Some(head.len()));
    }
    let measured = distance(old, new);
    assert_eq!(measured.chars, textbook_distance(old, new));
    assert_eq!(measured, distance(new, old));
    assert_eq!(keep_line_ends(old, &as_typed(old)), old);
    let kept = keep_line_ends(old, new);
    assert_eq!(keep_line_ends(old, &kept), kept);
}

fn textbook_distance(old: &str, new: &str) -> usize {
    let new: Vec<char> = new.chars().collect();
    let mut row: Vec<usize> = (1..=new.len()).collect();
    let mut last = new.len();
    for (done, a) in old.chars().enumerate() {
        let mut diagonal = done;
        last = done + 1;
        for (above, b) in row.iter_mut().zip(&new) {
            last = (diagonal + usize::from(a != *b)).min(last.min(*above) + 1);
            diagonal = std::mem::replace(above, last);
        }
    }
    last
}
