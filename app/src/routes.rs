//! Starts the page that the server named.

use leptos::prelude::*;

use crate::Page;
use crate::client::boot;

/// Puts what `content` builds under the header.
pub fn mount(content: fn(Page) -> Option<AnyView>) {
    mount_to_body(move || content(boot().page));
}

pub fn editor_page(page: Page) -> Option<AnyView> {
    (page == Page::Editor).then(crate::editor::page)
}

pub fn team_page(page: Page) -> Option<AnyView> {
    Some(match page {
        Page::Editor => return None,
        Page::Work => crate::work::page(),
        Page::Review => crate::review::page(),
        Page::Traces => crate::traces::page(),
        Page::Dashboard => crate::dashboard::page(),
        Page::People => crate::people::page(),
        Page::Export => crate::export::page(),
        Page::Settings => crate::settings::page(),
    })
}
