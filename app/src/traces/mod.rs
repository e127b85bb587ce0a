//! The list of traces, and one trace with every annotator's correction.

mod address;
mod filters;
mod results;

use std::time::Duration;

use emend_domain::api::dashboard::Listing;
use leptos::prelude::*;

pub use address::{filters_in_browser, list_url};

use crate::ui::{self, Query};
use crate::{Page, client, review};

const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub fn page() -> AnyView {
    match client::query("trace") {
        Some(id) => one_trace(id),
        None => list(),
    }
}

fn in_browser() -> Query {
    filters_in_browser().with("page", &client::query("page").unwrap_or_default())
}

/// `push` makes an entry in the browser's history.
fn go(address: RwSignal<Query>, to: Query, push: bool) {
    client::show_address(&to.on(Page::Traces.path()), push);
    address.set(to);
}

fn list() -> AnyView {
    let address = RwSignal::new(in_browser());
    window_event_listener(leptos::ev::popstate, move |_| address.set(in_browser()));
    let catching_up = StoredValue::new(false);
    let tick = move || {
        if catching_up.try_update_value(std::mem::take) == Some(true) {
            address.notify();
        }
    };
    set_interval(tick, ASK_AGAIN_AFTER);
    let fetch = move || {
        let path = address.read().on("/api/v1/traces");
        async move { client::get::<Listing>(&path).await }
    };
    let show = move |listing: Listing| {
        catching_up.set_value(listing.unindexed > 0 && !address.read().get("q").is_empty());
        results::results(listing, address, catching_up.get_value())
    };
    view! { <main class="page"><h1>"Traces"</h1> {filters::filters(address)} {ui::loaded(fetch, show)}</main> }.into_any()
}

fn one_trace(id: String) -> AnyView {
    let (title, reload) = (id.clone(), Trigger::new());
    let fetch = move || {
        reload.track();
        review::Case::fetch(id.clone())
    };
    view! {
        <main class="page review">
            <div class="row">
                <h1><bdi>{title}</bdi></h1>
                <a class="button push" href=client::url(&in_browser().on(Page::Traces.path()))>"Back to the list"</a>
            </div>
            {ui::loaded(fetch, move |case| review::case(case, reload, None))}
        </main>
    }
    .into_any()
}
