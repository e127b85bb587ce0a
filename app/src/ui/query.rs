//! A page's filters are its query string, so that every view of it can be shared.

use leptos::prelude::window;

use crate::client::encode;

/// It holds no empty value.
#[derive(Clone, Default, PartialEq)]
pub struct Query(Vec<(&'static str, String)>);

impl Query {
    /// What the browser's address holds under `keys`.
    pub fn in_browser(keys: &[&'static str]) -> Query {
        let search = window().location().search().unwrap_or_default();
        let Ok(all) = web_sys::UrlSearchParams::new_with_str(&search) else {
            return Query::default();
        };
        let values = |&key: &&'static str| {
            all.get_all(key).into_iter().filter_map(move |value| Some((key, value.as_string()?)))
        };
        keys.iter().flat_map(values).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.as_str()))
    }

    /// Empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.pairs().find(|pair| pair.0 == key).map_or("", |pair| pair.1)
    }

    /// Replaces the key's values. An empty value only removes them.
    pub fn with(&self, key: &'static str, value: &str) -> Query {
        self.pairs().filter(|pair| pair.0 != key).chain([(key, value)]).collect()
    }

    /// `path` with this as its query.
    pub fn on(&self, path: &str) -> String {
        let mut address = path.to_owned();
        for (at, (key, value)) in self.pairs().enumerate() {
            address += &format!("{}{key}={}", if at == 0 { '?' } else { '&' }, encode(value));
        }
        address
    }
}

impl<V: Into<String>> FromIterator<(&'static str, V)> for Query {
    fn from_iter<I: IntoIterator<Item = (&'static str, V)>>(pairs: I) -> Query {
        let pairs = pairs.into_iter().map(|(key, value)| (key, value.into()));
        Query(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }
}
