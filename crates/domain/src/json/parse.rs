use hifijson::num::LexWrite as _;
use hifijson::token::{Expect, Lex as _};
use hifijson::{Error, Read as _, SliceLexer};
use serde::de::{Deserialize, Deserializer, Error as _};
use serde_json::value::RawValue;

use super::string::string;
use super::{Json, Object};
use crate::limits::JSON_DEPTH;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at line {line}, column {column}")]
pub struct JsonError {
    pub cause: String,
    /// Counted from 1, like `column`.
    pub line: usize,
    pub column: usize,
}

impl Json {
    /// Reads strict JSON.
    pub fn parse(text: &str) -> Result<Json, JsonError> {
        parse(text, false)
    }

    /// Also reads what Python's `json` writes beyond the standard: `NaN` and `Infinity` become
    /// null, and half a surrogate pair becomes U+FFFD.
    pub fn parse_lenient(text: &str) -> Result<Json, JsonError> {
        parse(text, true)
    }
}

fn parse(text: &str, lenient: bool) -> Result<Json, JsonError> {
    let mut lexer = SliceLexer::new(text.as_bytes());
    let parsed = lexer
        .exactly_one(SliceLexer::ws_peek, |next, lexer| value(next, lexer, JSON_DEPTH, lenient));
    parsed.map_err(|error| {
        let read = &text[..text.floor_char_boundary(text.len() - lexer.as_slice().len())];
        let cause = match error {
            Error::Depth => format!("nested deeper than the limit of {JSON_DEPTH}"),
            Error::Token(_) | Error::Str(hifijson::str::Error::Eof) if read.len() == text.len() => {
                "the JSON ends too early".into()
            }
            other => other.to_string(),
        };
        let last_line = read.rsplit('\n').next().unwrap_or_default();
        JsonError {
            cause,
            line: read.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
        }
    })
}

fn value(next: u8, lexer: &mut SliceLexer, depth: usize, lenient: bool) -> Result<Json, Error> {
    let inner = || depth.checked_sub(1).ok_or(Error::Depth);
    let not_finite = |lexer: &mut SliceLexer| {
        lexer.strip_prefix(b"NaN")
            || lexer.strip_prefix(b"Infinity")
            || lexer.strip_prefix(b"-Infinity")
    };
    Ok(match next {
        b'"' => Json::String(string(lexer.discarded(), lenient)?),
        b'N' | b'I' | b'-' if lenient && not_finite(lexer) => Json::Null,
        b'0'..=b'9' | b'-' => Json::Number(lexer.num_string().validated()?.0.into()),
        b'n' | b't' | b'f' => {
            lexer.null_or_bool().ok_or(Expect::Value)?.map_or(Json::Null, Json::Bool)
        }
        b'[' => {
            let (depth, mut items) = (inner()?, Vec::new());
            lexer.discarded().seq(b']', SliceLexer::ws_peek, |next, lexer| {
                items.push(value(next, lexer, depth, lenient)?);
                Ok::<_, Error>(())
            })?;
            Json::Array(items)
        }
        b'{' => {
            let (depth, mut members) = (inner()?, Vec::new());
            lexer.discarded().seq(b'}', SliceLexer::ws_peek, |next, lexer| {
                lexer.expect(|_| Some(next), b'"').ok_or(Expect::String)?;
                let key = string(lexer, lenient)?;
                lexer.expect(SliceLexer::ws_peek, b':').ok_or(Expect::Colon)?;
                members.push((
                    key,
                    value(lexer.ws_peek().ok_or(Expect::Value)?, lexer, depth, lenient)?,
                ));
                Ok::<_, Error>(())
            })?;
            Json::Object(Object(members))
        }
        _ => return Err(Expect::Value.into()),
    })
}

/// Works with `serde_json` alone, and not inside flattened or untagged types.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let mut lexer = SliceLexer::new(raw.get().as_bytes());
        // A reader may have put a value at the depth limit inside a step, or one inside another.
        lexer
            .exactly_one(SliceLexer::ws_peek, |next, lexer| {
                value(next, lexer, 4 * JSON_DEPTH, false)
            })
            .map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Json::deserialize(deserializer)? {
            Json::Object(object) => Ok(object),
            _ => Err(D::Error::custom("expected a JSON object")),
        }
    }
}
