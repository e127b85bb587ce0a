//! Pieces that several pages share.

mod actions;
mod badge;
mod changes;
mod dialog;
mod diff;
mod loaded;
mod numbers;
mod query;
mod secret;
mod signals;
mod table;
mod words;

pub use actions::Actions;
pub use badge::{badge, verdict_badge};
pub use changes::{changes, describe};
pub use dialog::dialog;
pub use diff::{DIFF_LIMIT, diff, drawn};
pub use loaded::{loaded, problem};
pub use numbers::{count, duration, grouped};
pub use query::Query;
pub use secret::{Secret, secret_dialog};
pub use signals::settle;
pub use table::table;
pub use words::{field_name, humanize, local_time, step_name};
