//! What changed between two texts: a diff to look at, and distances to count.
//!
//! ```
//! use emend_diff::{Distance, Kind, diff, distance};
//!
//! let (old, new) = ("search(queyr='SF')", "search(query='SF')");
//! assert_eq!(distance(old, new), Distance { chars: 2, words: 1, at_most: false });
//! let added = diff(old, new).into_iter().find(|piece| piece.kind == Kind::Added);
//! assert_eq!(added.unwrap().text, "query");
//! ```
//!
//! Both first set aside what the texts share at each end, so a small edit to a large text is
//! cheap. [`changed_len`] tells a caller beforehand how much is left to work on.

mod changes;
mod differ;
mod distance;
mod line_ends;
mod markup;
mod pieces;
mod replacements;
mod tokens;

pub use differ::Differ;
pub use distance::{Distance, distance, distance_near, distances, nearest};
pub use line_ends::{as_typed, keep_line_ends};
pub use markup::{Markup, Node, Style, markup};
pub use pieces::{Kind, Piece, diff};
pub use tokens::{changed_len, first_difference};
