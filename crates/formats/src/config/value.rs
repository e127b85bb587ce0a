//! YAML as a tree in which every key and value knows its line.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

/// Keys and values, with every alias spelt out.
const NODES: usize = 100_000;
const TEXT_BYTES: usize = 16 << 20;

pub type Placed = Spanned<Value>;

pub enum Value {
    Null,
    /// Text, or a number or a truth value as text.
    Scalar(String),
    List(Vec<Placed>),
    Keys(Vec<(Placed, Placed)>),
}

/// An error is a line and a cause.
pub fn parse(text: &str) -> Result<Placed, (usize, String)> {
    // A label such as `no`, `007` or `1_000` stays as it was written.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        lowercase_radix_prefixes_only: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_nodes: NODES,
            max_total_scalar_bytes: TEXT_BYTES,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| explain(&error, text))
}

fn explain(error: &serde_saphyr::Error, text: &str) -> (usize, String) {
    let (line, cause) = (error.location().map_or(1, |at| at.line() as usize), error.to_string());
    // The parser blames a tab on the value before it.
    let has_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    let tabbed = (1..).zip(text.lines()).find(|(number, it)| *number >= line && has_tab(it));
    match tabbed {
        Some((line, _)) if cause.contains("found a tab") => {
            (line, "not valid YAML: the line is indented with a tab; use spaces".into())
        }
        _ if error.budget_breach().is_some() => {
            (line, format!("too large or too deeply nested for a config: {cause}"))
        }
        _ => (line, format!("not valid YAML: {cause}")),
    }
}

impl Value {
    pub fn scalar(&self) -> Option<&str> {
        match self {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
        from.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or a set of keys")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Scalar(flag.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Scalar(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Scalar(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Scalar(format!("{number:?}")))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let members = std::iter::from_fn(|| members.next_entry().transpose());
        members.collect::<Result<_, _>>().map(Value::Keys)
    }
}
