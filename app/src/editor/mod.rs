//! The editor: one trace, its correction, and the way to the next.

mod ahead;
mod card;
mod dialogs;
mod keys;
mod latest;
mod lists;
mod navigation;
mod panels;
mod screen;
mod state;
mod widgets;
mod worker;
mod workspace;

use leptos::prelude::*;

/// The navigator puts each screen on the page itself.
pub fn page() -> AnyView {
    navigation::Navigator::start();
    widgets::nothing()
}
