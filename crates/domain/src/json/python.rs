//! Python literals, as `repr` writes them and as agents write arguments.

use super::{Json, Object};
use crate::limits::JSON_DEPTH;

impl Json {
    /// Reads one literal that JSON can hold. Tuples become lists.
    pub fn parse_python(text: &str) -> Option<Json> {
        Json::python_prefix(text).filter(|(_, rest)| rest.trim().is_empty()).map(|(value, _)| value)
    }

    /// Reads the literal that `text` starts with, and gives the rest.
    pub fn python_prefix(mut text: &str) -> Option<(Json, &str)> {
        Some((literal(&mut text, JSON_DEPTH)?, text))
    }
}

fn literal(rest: &mut &str, depth: usize) -> Option<Json> {
    let inner = depth.checked_sub(1)?;
    if let Some(quote) = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| eat(rest, quote)) {
        return string(rest, quote).map(Json::String);
    }
    if eat(rest, "[") {
        return items(rest, "]", |rest| literal(rest, inner)).map(Json::Array);
    }
    if eat(rest, "(") {
        let inside = *rest;
        let mut items = items(rest, ")", |rest| literal(rest, inner))?;
        let has_comma = inside[..inside.len() - rest.len() - 1].trim_end().ends_with(',');
        return if items.len() == 1 && !has_comma { items.pop() } else { Some(items.into()) };
    }
    if eat(rest, "{") {
        let member = |rest: &mut &str| match (literal(rest, inner)?, eat(rest, ":")) {
            (Json::String(key), true) => Some((key, literal(rest, inner)?)),
            _ => None,
        };
        return items(rest, "}", member).map(|members| Object(members).into());
    }
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"+-._".contains(c));
    let word;
    (word, *rest) = rest.split_at(end.unwrap_or(rest.len()));
    match word {
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        "None" => Some(Json::Null),
        _ => Json::parse(word).ok(),
    }
}

fn eat(rest: &mut &str, token: &str) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(token).map(|after| *rest = after).is_some()
}

fn items<T>(rest: &mut &str, end: &str, item: impl Fn(&mut &str) -> Option<T>) -> Option<Vec<T>> {
    let mut items = Vec::new();
    while !eat(rest, end) {
        items.push(item(rest)?);
        if !eat(rest, ",") && !rest.starts_with(end) {
            return None;
        }
    }
    Some(items)
}

fn string(rest: &mut &str, quote: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), rest.chars());
    loop {
        let ahead = chars.as_str();
        let (plain, ahead) =
            ahead.split_at(ahead.bytes().position(|byte| matches!(byte, b'\\' | b'\'' | b'"'))?);
        text.push_str(plain);
        if let Some(after) = ahead.strip_prefix(quote) {
            *rest = after;
            return Some(text);
        }
        chars = ahead.chars();
        let next = chars.next()?;
        if next != '\\' {
            text.push(next);
            continue;
        }
        let kind = chars.next()?;
        let mut code = |digits: usize| {
            let (hex, after) = chars.as_str().split_at_checked(digits)?;
            chars = after.chars();
            char::from_u32(u32::from_str_radix(hex, 16).ok()?)
        };
        let escaped = match kind {
            '\n' => continue,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'x' => code(2)?,
            'u' => code(4)?,
            'U' => code(8)?,
            '\\' | '\'' | '"' => kind,
            // `repr` writes none of these, and in an agent's text they are mostly a path or a regex.
            '0'..='7' | 'a' | 'b' | 'f' | 'v' | 'N' => return None,
            other => {
                text.push('\\');
                other
            }
        };
        text.push(escaped);
    }
}
