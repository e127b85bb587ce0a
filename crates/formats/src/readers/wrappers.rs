//! Objects that only wrap a list of records, as exports and APIs write them.

use std::sync::Arc;

use emend_domain::{Json, Object};

use super::messages::{inspect_ai, tau_bench};
use super::spans::otlp;
use super::{Reader, Reading};

const KEYS: &[&str] = &[
    "data",
    "traces",
    "trajectories",
    "runs",
    "spans",
    "events",
    "items",
    "results",
    "records",
    "conversations",
];

/// Gives one item of a wrapper's list what it needs of the wrapper to be read alone.
pub type Rewrap = Arc<dyn Fn(Json) -> Json + Send + Sync>;

/// An object with a list of one item.
pub(super) fn wrap(key: &str, item: Json) -> Json {
    Object::from([(key, vec![item].into())]).into()
}

impl Reader {
    /// For a record that is too large to parse. `sample` is its start, up to the first item of its
    /// longest list, or without that item if it is too large as well. `None` if it is no wrapper.
    pub fn rewrapper(&self, sample: Json) -> Option<Rewrap> {
        let (key, list) = sample.as_object()?.iter().last()?;
        if let Some(rewrap) = otlp::rewrapper(&sample, key) {
            return Some(Arc::new(rewrap));
        }
        match (self.identify(&sample).map(|(format, _)| format.name), key) {
            // The first item may be a bad one, which is then reported like any other.
            (None, _) if KEYS.contains(&key) && self.recognise(list).is_none() => {
                Some(Arc::new(|it| it))
            }
            (Some("tau-bench"), "simulations") => tau_bench::rewrapper(sample),
            (Some("inspect-ai"), "samples") => Some(inspect_ai::rewrapper(sample)),
            _ => None,
        }
    }

    /// Whether `sample` starts a wrapper whose items need keys that are yet to come.
    pub fn is_wrapper_read_whole(&self, sample: &Json) -> bool {
        let last = sample.as_object().and_then(|sample| sample.iter().last());
        last.is_some_and(|(key, _)| ["simulations", "samples"].contains(&key))
            && self.identify(sample).is_none_or(|(format, _)| format.name == "tau-bench")
    }

    /// Reads the keys that stand before or after the list of such a record. Those after come with
    /// the `sample`, since only they may show that it was a trace after all.
    pub fn read_beside_list(&self, line: usize, mut sample: Json, mut keys: Json) -> Reading {
        let mut reading = Reading::default();
        let was_wrapper = self.identify(&sample).is_none();
        if let (Json::Object(start), Json::Object(end)) = (&mut sample, &keys) {
            start.0.extend(end.0.iter().cloned());
        }
        if was_wrapper && self.identify(&sample).is_some() {
            let cause = "the object that ends here is itself a trace, and too large to be loaded; \
                only the items of its longest list were read, as traces of their own";
            reading.add(line, vec![Err(cause.into())]);
            return reading;
        }
        self.sort_wrapped(line, &mut keys, &mut reading);
        reading
    }

    /// Takes every list of records out of `wrapper`, and says whether it had one.
    pub(super) fn sort_wrapped(&self, line: usize, wrapper: &mut Json, into: &mut Reading) -> bool {
        let keys: Vec<_> = KEYS.iter().filter(|key| self.is_wrapped(&wrapper[**key])).collect();
        keys.iter().for_each(|key| self.sort(line, wrapper.take(key), into));
        !keys.is_empty()
    }

    pub(super) fn holds_records(&self, list: &Json) -> bool {
        list.items().iter().any(|item| self.identify(item).is_some() || otlp::is_batch(item))
    }

    /// A list that is one trace as a whole is part of its record, which may have more to say.
    fn is_wrapped(&self, list: &Json) -> bool {
        self.holds_records(list) && self.recognise(list).is_none()
    }
}
