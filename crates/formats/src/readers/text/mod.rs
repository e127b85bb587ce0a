//! Calls written in text: ReAct lines, Hermes tags and code fences.

pub mod hermes;
pub mod react;

use emend_domain::Json;

use crate::limits::may_parse;

/// Reads JSON, or else the same as Python prints it.
pub fn literal(text: &str) -> Option<Json> {
    may_parse(text).then(|| Json::parse(text).ok().or_else(|| Json::parse_python(text)))?
}

/// Splits `text` into what surrounds its first block and what is inside it, both trimmed.
pub fn cut_block<'a>(text: &'a str, open: &str, close: &str) -> Option<(String, &'a str)> {
    let (before, rest) = text.split_once(open)?;
    let (inside, after) = rest.split_once(close)?;
    Some((format!("{}\n\n{}", before.trim(), after.trim()).trim().into(), inside.trim()))
}
