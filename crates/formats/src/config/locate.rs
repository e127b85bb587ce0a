//! Finds the line of a key in YAML text.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny};

#[derive(Clone)]
pub enum Part {
    Key(String),
    Index(usize),
}

/// `serde_yaml` gives positions only in errors, so this reads the text again and fails on purpose
/// at the end of `path`. A key that came by a merge gets its parent's line.
pub fn line_of(text: &str, path: &[Part]) -> usize {
    let sought = Seek(path).deserialize(serde_yaml::Deserializer::from_str(text));
    match (sought.err().and_then(|error| error.location()), path.split_last()) {
        (Some(at), _) => at.line(),
        (None, Some((_, parent))) => line_of(text, parent),
        (None, None) => 1,
    }
}

/// Fails at the end of a path, and reads past everything else.
struct Seek<'a>(&'a [Part]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the way to a key")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let [Part::Index(index), rest @ ..] = self.0 else { return Err(de::Error::custom("here")) };
        for _ in 0..*index {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seek(rest))?;
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let [Part::Key(name), rest @ ..] = self.0 else { return Err(de::Error::custom("here")) };
        while let Some(found) = map.next_key_seed(SeekKey { name, is_last: rest.is_empty() })? {
            match found {
                true => map.next_value_seed(Seek(rest))?,
                false => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

/// Says whether a key is the one sought, or fails at it if the path ends there.
struct SeekKey<'a> {
    name: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for SeekKey<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        from.deserialize_str(self)
    }
}

impl de::Visitor<'_> for SeekKey<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        if key == self.name && self.is_last { Err(E::custom("here")) } else { Ok(key == self.name) }
    }
}
