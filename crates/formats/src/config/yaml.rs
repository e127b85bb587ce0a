//! A YAML document whose every value can say on which line it stands.

use std::cell::RefCell;
use std::fmt;

use emend_diff::nearest;
use serde_yaml::{Mapping, Value};

use super::locate::{Part, line_of};
use super::{ConfigError, Result};

/// The parser's time grows with the square of the open brackets, long after it is sure to fail.
const OPEN_BRACKETS: usize = 1000;

pub struct Document {
    file: String,
    text: String,
    root: Value,
    /// Each warning with the key it is about, so that a key that recurs is named once.
    warnings: RefCell<Vec<(String, String)>>,
    /// The keys that the tables read so far take, each with its table's key.
    homes: RefCell<Vec<(&'static str, String)>>,
}

impl Document {
    pub fn parse(file: String, text: String) -> Result<Document> {
        if let Some(line) = too_deep_at(&text) {
            let cause = format!("more than {OPEN_BRACKETS} brackets are open");
            return Err(ConfigError(format!("{file}:{line}: {cause}")));
        }
        let root = serde_yaml::from_str::<Value>(&text).and_then(|mut root| {
            root.apply_merge()?;
            Ok(root)
        });
        match root {
            Ok(root) => {
                let (warnings, homes) = Default::default();
                Ok(Document { file, text, root, warnings, homes })
            }
            Err(error) => {
                let line = error.location().map_or(1, |at| at.line());
                Err(ConfigError(format!("{file}:{line}: not valid YAML: {error}")))
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, path: Vec::new(), value: &self.root }
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner().into_iter().map(|(_, warning)| warning).collect()
    }
}

fn too_deep_at(text: &str) -> Option<usize> {
    let mut open = 0usize;
    let is_too_deep = |line: &str| {
        line.bytes().any(|byte| {
            match byte {
                b'[' | b'{' => open += 1,
                b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
            open > OPEN_BRACKETS
        })
    };
    text.lines().position(is_too_deep).map(|index| index + 1)
}

#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    path: Vec<Part>,
    value: &'a Value,
}

impl<'a> Node<'a> {
    fn child(&self, part: Part, value: &'a Value) -> Node<'a> {
        Node { document: self.document, path: [&self.path[..], &[part]].concat(), value }
    }

    fn key(&self) -> String {
        let keys = self.path.iter().filter_map(|part| match part {
            Part::Key(key) => Some(key.as_str()),
            Part::Index(_) => None,
        });
        keys.collect::<Vec<_>>().join(".")
    }

    fn message(&self, cause: impl fmt::Display) -> String {
        let place = format!("{}:{}", self.document.file, line_of(&self.document.text, &self.path));
        match self.key().as_str() {
            "" => format!("{place}: the config {cause}"),
            key => format!("{place}: `{key}` {cause}"),
        }
    }

    /// `cause` continues a sentence whose subject is the key.
    pub fn error(&self, cause: impl fmt::Display) -> ConfigError {
        ConfigError(self.message(cause))
    }

    pub fn warn(&self, cause: impl fmt::Display) {
        let subject = format!("{} {cause}", self.key());
        let mut warnings = self.document.warnings.borrow_mut();
        if warnings.iter().all(|(known, _)| *known != subject) {
            warnings.push((subject, self.message(cause)));
        }
    }

    pub fn expected(&self, what: &str) -> ConfigError {
        let found = match self.value {
            Value::Null => "nothing".into(),
            Value::Sequence(_) => "a list".into(),
            value => scalar(value).map_or("a set of keys".into(), |text| format!("`{text}`")),
        };
        self.error(format!("must be {what}, not {found}"))
    }

    pub fn text(&self) -> Result<String> {
        scalar(self.value).ok_or_else(|| self.expected("text"))
    }

    /// Also YAML 1.1's `yes` and `no`, which Potato reads as truth values.
    pub fn flag(&self) -> Result<bool> {
        match scalar(self.value).unwrap_or_default().to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// A number that `allowed` accepts; `what` describes those.
    pub fn number<T: std::str::FromStr>(&self, what: &str, allowed: fn(&T) -> bool) -> Result<T> {
        let number = scalar(self.value).and_then(|text| text.trim().parse().ok());
        number.filter(allowed).ok_or_else(|| self.expected(what))
    }

    /// One value stands for a list of one.
    pub fn items(&self) -> Vec<Node<'a>> {
        match self.value {
            Value::Sequence(items) => (items.iter().enumerate())
                .map(|(index, item)| self.child(Part::Index(index), item))
                .collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let members = self.value.as_mapping().ok_or_else(|| self.expected("a set of keys"))?;
        Ok(Table { node: self.clone(), members, asked: RefCell::default() })
    }

    /// The error for a value that is none of `choices`.
    pub fn not_one_of(&self, choices: &[&str]) -> ConfigError {
        let value = scalar(self.value).unwrap_or_default();
        match nearest(&value, choices.iter().copied()) {
            Some(choice) => self.error(format!("cannot be `{value}`; did you mean `{choice}`?")),
            None => self.expected(&format!("one of {}", choices.join(", "))),
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// A set of keys that remembers which were asked for, so that the others can be reported.
pub struct Table<'a> {
    pub node: Node<'a>,
    members: &'a Mapping,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    /// A key with no value counts as absent.
    pub fn get(&self, key: &'static str) -> Option<Node<'a>> {
        self.asked.borrow_mut().push(key);
        let value = self.members.get(key).filter(|value| !value.is_null())?;
        Some(self.node.child(Part::Key(key.into()), value))
    }

    pub fn read<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Leaves the default in `slot` if the key is absent.
    pub fn set<T>(
        &self,
        key: &'static str,
        slot: &mut T,
        read: impl FnOnce(&Node<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *slot = value;
        }
        Ok(())
    }

    pub fn require(&self, key: &'static str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| {
            match self.others().find(|(name, _)| nearest(name, [key]).is_some()) {
                Some((_, node)) => misspelt(&node, key),
                None => self.node.error(format!("needs `{key}`")),
            }
        })
    }

    fn others(&self) -> impl Iterator<Item = (String, Node<'a>)> {
        let names =
            self.members.iter().map(|(key, value)| (scalar(key).unwrap_or_default(), value));
        names
            .filter(|(name, _)| !self.asked.borrow().contains(&name.as_str()))
            .map(|(name, value)| (name.clone(), self.node.child(Part::Key(name), value)))
    }

    /// Reports the keys that nobody asked for. Those in `potato` get a warning, and so does one
    /// that resembles nothing, as in Potato; a slip in a key that emend acts on is an error.
    pub fn finish(self, potato: &str) -> Result<()> {
        let (here, mut homes) = (self.node.key(), self.node.document.homes.borrow_mut());
        for (name, node) in self.others() {
            let asked = self.asked.borrow();
            let known = asked.iter().copied().chain(potato.split_whitespace());
            match nearest(&name, known) {
                Some(key) if asked.contains(&key) => return Err(misspelt(&node, key)),
                Some(key) if key == name => node.warn("is a Potato key that emend does not act on"),
                _ => match homes.iter().find(|(key, home)| *key == name && *home != here) {
                    Some((_, home)) => {
                        node.warn(format!("is ignored here; emend reads it under `{home}`"))
                    }
                    None => node.warn("is not a key that emend knows, and is ignored"),
                },
            }
        }
        homes.extend(self.asked.borrow().iter().map(|key| (*key, here.clone())));
        Ok(())
    }
}

fn misspelt(node: &Node, key: &str) -> ConfigError {
    node.error(format!("is not a key; did you mean `{key}`?"))
}
