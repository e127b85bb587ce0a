//! The addresses of the list.

use crate::ui::Query;
use crate::{Page, client};

/// The API's filters.
const FILTERS: [&str; 11] = [
    "q",
    "status",
    "review",
    "overlap",
    "annotator",
    "tool",
    "field",
    "position",
    "error_type",
    "distance",
    "period",
];

pub fn filters_in_browser() -> Query {
    Query::in_browser(&FILTERS)
}

/// A link to the list with these filters, or to one `trace`.
pub fn list_url(pairs: &[(&'static str, &str)]) -> String {
    client::url(&Query::from_iter(pairs.iter().copied()).on(Page::Traces.path()))
}
