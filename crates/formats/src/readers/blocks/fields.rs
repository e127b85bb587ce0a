//! Taking a record apart, and keeping what is left over.

use std::collections::HashSet;

use emend_domain::{Json, Object};

use crate::limits::may_parse;

/// Null counts as missing throughout, since tables fill in every column.
pub trait Fields: Sized {
    fn has(&self, key: &str) -> bool;
    fn has_any(&self, keys: &[&str]) -> bool;
    /// The string under `key`, or "".
    fn str(&self, key: &str) -> &str;
    /// The first of `keys` that has a value.
    fn any(&self, keys: &[&str]) -> &Json;
    /// Removes and returns the first of `keys` that has a value.
    fn take_any(&mut self, keys: &[&str]) -> Json;
    fn take_text(&mut self, keys: &[&str]) -> String;
    fn take_items(&mut self, key: &str) -> Vec<Json>;
    /// Removes and returns the value at the end of `path`.
    fn take_at(&mut self, path: &[&str]) -> Json;
    fn discard(&mut self, keys: &[&str]);
    fn set(&mut self, key: &str, value: impl Into<Json>);
    fn rename(&mut self, from: &str, to: &str);
    /// Moves the members of the object under `key` up into this one.
    fn lift(&mut self, key: &str);
    /// Null, or an empty string, array or object.
    fn is_blank(&self) -> bool;
    fn non_blank(self) -> Option<Json>;
    /// The items of an array; any other value as the only item.
    fn into_items(self) -> Vec<Json>;
    fn into_members(self) -> Vec<(String, Json)>;
    fn into_text(self) -> String;
    /// What a string holds, if that is a JSON array, object or string.
    fn decoded(self) -> Json;
}

impl Fields for Json {
    fn has(&self, key: &str) -> bool {
        !self[key].is_null()
    }

    fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    fn str(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn any(&self, keys: &[&str]) -> &Json {
        keys.iter().map(|key| &self[*key]).find(|value| !value.is_null()).unwrap_or(&Json::Null)
    }

    fn take_any(&mut self, keys: &[&str]) -> Json {
        keys.iter().find(|key| self.has(key)).map(|key| self.take(key)).unwrap_or_default()
    }

    fn take_text(&mut self, keys: &[&str]) -> String {
        self.take_any(keys).into_text()
    }

    fn take_items(&mut self, key: &str) -> Vec<Json> {
        self.take(key).into_items()
    }

    fn take_at(&mut self, path: &[&str]) -> Json {
        match path {
            [] => std::mem::take(self),
            [key] => self.take(key),
            [key, rest @ ..] => self.get_mut(key).map(|at| at.take_at(rest)).unwrap_or_default(),
        }
    }

    fn discard(&mut self, keys: &[&str]) {
        if let Json::Object(object) = self {
            object.0.retain(|(key, _)| !keys.contains(&key.as_str()));
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Json>) {
        if let Json::Object(object) = self {
            object.insert(key, value);
        }
    }

    fn rename(&mut self, from: &str, to: &str) {
        if self.has(from) && !self.has(to) {
            let value = self.take(from);
            self.set(to, value);
        }
    }

    fn lift(&mut self, key: &str) {
        if self[key].as_object().is_some() {
            let inner = self.take(key).into_members();
            if let Json::Object(outer) = self {
                outer.0.extend(inner.into_iter().filter(|(_, value)| !value.is_null()));
                drop_shadowed(outer);
            }
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            Json::Null => true,
            Json::String(text) => text.is_empty(),
            Json::Array(items) => items.is_empty(),
            Json::Object(object) => object.is_empty(),
            Json::Bool(_) | Json::Number(_) => false,
        }
    }

    fn non_blank(self) -> Option<Json> {
        (!self.is_blank()).then_some(self)
    }

    fn into_items(self) -> Vec<Json> {
        match self {
            Json::Array(items) => items,
            Json::Null => Vec::new(),
            only => vec![only],
        }
    }

    fn into_members(self) -> Vec<(String, Json)> {
        match self {
            Json::Object(object) => object.0,
            _ => Vec::new(),
        }
    }

    fn into_text(self) -> String {
        match self {
            Json::String(text) => text,
            other => other.text().into_owned(),
        }
    }

    fn decoded(self) -> Json {
        match self.as_str().filter(|text| text.trim_start().starts_with(['[', '{', '"'])) {
            Some(text) if may_parse(text) => Json::parse_lenient(text).unwrap_or(self),
            _ => self,
        }
    }
}

/// Takes the entries of a record that is a bare list, or that has one under one of `keys`.
pub fn list(record: &mut Json, keys: &[&str]) -> Vec<Json> {
    match record {
        Json::Array(entries) => std::mem::take(entries),
        _ => record.take_any(keys).into_items(),
    }
}

/// The same entries, left in place.
pub fn listed<'a>(record: &'a Json, keys: &[&str]) -> &'a [Json] {
    if record.as_object().is_some() { record.any(keys).items() } else { record.items() }
}

/// Of members with the same key, keeps the last.
fn drop_shadowed(object: &mut Object) {
    let mut seen = HashSet::new();
    let mut last: Vec<bool> = object.0.iter().rev().map(|(key, _)| seen.insert(key)).collect();
    object.0.retain(|_| last.pop().unwrap_or(true));
}

/// What emend does not understand, on its way to a `metadata` field. Blank values are left out.
#[derive(Clone, Debug, Default)]
pub struct Extra(Object);

impl Extra {
    pub fn of(rest: Json) -> Extra {
        let mut extra = Extra::default();
        extra.keep(rest);
        extra
    }

    /// Keeps the members of an object.
    pub fn keep(&mut self, rest: Json) {
        self.0.0.extend(rest.into_members().into_iter().filter(|(_, value)| !value.is_blank()));
    }

    pub fn put(&mut self, key: &str, value: impl Into<Json>) {
        self.0.0.extend(value.into().non_blank().map(|value| (key.into(), value)));
    }

    pub fn append(&mut self, other: Extra) {
        self.0.0.extend(other.0.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Extra> for Object {
    fn from(Extra(mut object): Extra) -> Object {
        drop_shadowed(&mut object);
        object
    }
}

impl From<Extra> for Json {
    fn from(extra: Extra) -> Json {
        Json::Object(extra.into())
    }
}
