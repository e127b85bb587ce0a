//! Reads the values of a YAML document, with errors and warnings that name the line and the key.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::fmt;

use emend_diff::nearest;

use super::value::{self, Placed, Value};
use super::{ConfigError, Result};

pub struct Document {
    file: String,
    root: Placed,
    warnings: RefCell<Vec<String>>,
    /// The warnings without their lines, so that a key that recurs is named once.
    warned: RefCell<HashSet<String>>,
    /// The keys that the tables read so far take, each with its table's key.
    homes: RefCell<BTreeSet<(&'static str, String)>>,
}

impl Document {
    pub fn parse(file: String, text: &str) -> Result<Document> {
        let root = value::parse(text)
            .map_err(|(line, cause)| ConfigError(format!("{file}:{line}: {cause}")))?;
        let (warnings, warned, homes) = Default::default();
        Ok(Document { file, root, warnings, warned, homes })
    }

    pub fn root(&self) -> Node<'_> {
        let line = self.root.referenced.line().max(1);
        Node { document: self, key: String::new(), line, value: &self.root.value }
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }
}

#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    /// The keys that lead to it, joined with dots.
    key: String,
    line: u64,
    value: &'a Value,
}

impl<'a> Node<'a> {
    fn member(&self, (name, member): &'a (Placed, Placed)) -> Node<'a> {
        let (line, name) = (name.referenced.line(), name.value.scalar().unwrap_or_default());
        let key = if self.key.is_empty() { name.into() } else { format!("{}.{name}", self.key) };
        Node { document: self.document, key, line, value: &member.value }
    }

    fn message(&self, cause: impl fmt::Display) -> String {
        let place = format!("{}:{}", self.document.file, self.line);
        match self.key.as_str() {
            "" => format!("{place}: the config {cause}"),
            key => format!("{place}: `{key}` {cause}"),
        }
    }

    /// `cause` continues a sentence whose subject is the key.
    pub fn error(&self, cause: impl fmt::Display) -> ConfigError {
        ConfigError(self.message(cause))
    }

    pub fn warn(&self, cause: impl fmt::Display) {
        if self.document.warned.borrow_mut().insert(format!("{} {cause}", self.key)) {
            self.document.warnings.borrow_mut().push(self.message(cause));
        }
    }

    pub fn expected(&self, what: &str) -> ConfigError {
        let found = match self.value {
            Value::Null => "nothing".into(),
            Value::Scalar(text) => format!("`{text}`"),
            Value::List(_) => "a list".into(),
            Value::Keys(_) => "a set of keys".into(),
        };
        self.error(format!("must be {what}, not {found}"))
    }

    pub fn text(&self) -> Result<String> {
        self.value.scalar().map(String::from).ok_or_else(|| self.expected("text"))
    }

    /// Also YAML 1.1's `yes` and `no`, which Potato reads as truth values.
    pub fn flag(&self) -> Result<bool> {
        match self.value.scalar().unwrap_or_default().to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// A number that `allowed` accepts; `what` describes those.
    pub fn number<T: std::str::FromStr>(&self, what: &str, allowed: fn(&T) -> bool) -> Result<T> {
        let number = self.value.scalar().and_then(|text| text.trim().parse().ok());
        number.filter(allowed).ok_or_else(|| self.expected(what))
    }

    /// One value stands for a list of one.
    pub fn items(&self) -> Vec<Node<'a>> {
        match self.value {
            Value::List(items) => (items.iter())
                .map(|item| Node {
                    line: item.referenced.line(),
                    value: &item.value,
                    ..self.clone()
                })
                .collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let Value::Keys(members) = self.value else { return Err(self.expected("a set of keys")) };
        Ok(Table { node: self.clone(), members, asked: RefCell::default() })
    }

    /// The error for a value that is none of `choices`.
    pub fn not_one_of(&self, choices: &[&str]) -> ConfigError {
        let value = self.value.scalar().unwrap_or_default();
        match nearest(value, choices.iter().copied()) {
            Some(choice) => self.error(format!("cannot be `{value}`; did you mean `{choice}`?")),
            None => self.expected(&format!("one of {}", choices.join(", "))),
        }
    }
}

/// A set of keys that remembers which were asked for, so that the others can be reported.
pub struct Table<'a> {
    pub node: Node<'a>,
    members: &'a [(Placed, Placed)],
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    /// A key with no value counts as absent.
    pub fn get(&self, key: &'static str) -> Option<Node<'a>> {
        self.asked.borrow_mut().push(key);
        let member = self.members.iter().find(|(name, _)| name.value.scalar() == Some(key))?;
        Some(self.node.member(member)).filter(|node| !matches!(node.value, Value::Null))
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

    fn others(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        (self.members.iter())
            .map(|member| (member.0.value.scalar().unwrap_or_default(), self.node.member(member)))
            .filter(|(name, _)| !self.asked.borrow().contains(name))
    }

    /// Reports the keys that nobody asked for. Those in `potato` get a warning, and so does one
    /// that resembles nothing, as in Potato; a slip in a key that emend acts on is an error.
    pub fn finish(self, potato: &str) -> Result<()> {
        let (here, mut homes) = (&self.node.key, self.node.document.homes.borrow_mut());
        for (name, node) in self.others() {
            let asked = self.asked.borrow();
            let known = asked.iter().copied().chain(potato.split_whitespace());
            match nearest(name, known) {
                Some(key) if asked.contains(&key) => return Err(misspelt(&node, key)),
                Some(key) if key == name => node.warn("is a Potato key that emend does not act on"),
                _ => match homes.iter().find(|(key, home)| *key == name && home != here) {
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
