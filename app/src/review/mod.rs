//! The queue of traces with corrections that await a verdict.

mod case;
mod original;
mod version;

use emend_domain::api::dashboard::Listing;
use leptos::prelude::*;

pub use case::{Case, case};

use crate::Page;
use crate::client::{self, ApiError};
use crate::traces::filters_in_browser;
use crate::ui::{self, Query, count};

#[derive(Clone)]
enum Spot {
    At(String),
    /// The next trace that waits, going round from the last to the first. Empty for the first.
    After(String),
}

/// Moves through the queue.
#[derive(Clone, Copy)]
pub struct Queue {
    spot: RwSignal<Spot>,
    /// The traces that were shown; the last is on the page.
    seen: RwSignal<Vec<String>>,
}

impl Queue {
    fn next(self) {
        self.spot.set(Spot::After(self.seen.read_untracked().last().cloned().unwrap_or_default()));
    }

    fn previous(self) {
        let mut seen = self.seen.get_untracked();
        if let [.., earlier, _] = &seen[..] {
            self.spot.set(Spot::At(earlier.clone()));
            seen.pop();
            self.seen.set(seen);
        }
    }

    /// `id` is empty at the end of the queue.
    fn arrive(self, id: &str) {
        client::show_address(
            &filters_in_browser().with("trace", id).on(Page::Review.path()),
            false,
        );
        // So that loading again stays here.
        self.spot.update_untracked(|spot| {
            *spot = if id.is_empty() { Spot::After(id.into()) } else { Spot::At(id.into()) }
        });
        if self.seen.read_untracked().last().is_none_or(|last| last != id) {
            self.seen.write().push(id.into());
        }
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
}

pub fn page() -> AnyView {
    let start = client::query("trace").map_or(Spot::After(String::new()), Spot::At);
    let queue = Queue { spot: RwSignal::new(start), seen: RwSignal::new(Vec::new()) };
    let (reload, waiting) = (Trigger::new(), RwSignal::new(None));
    case::on_key(move |key| match key {
        "n" => queue.next(),
        "p" => queue.previous(),
        _ => {}
    });
    let fetch = move || {
        reload.track();
        find(queue.spot.get())
    };
    let show = move |(count, found): (u64, Option<Case>)| {
        waiting.set(Some(count));
        queue.arrive(found.as_ref().map_or("", |case| &case.trace.id));
        match found {
            Some(found) => case(found, reload, Some(queue)),
            None => {
                view! { <p class="card dash-empty">"Nothing is waiting for review."</p> }.into_any()
            }
        }
    };
    let progress =
        move || waiting.get().map(|traces| format!("{} waiting", count(traces, "trace")));
    view! {
        <main class="page review">
            <div class="row">
                <h1>"Review"</h1>
                <bdi class="code">{move || queue.seen.read().last().cloned()}</bdi>
                <span class="muted push" role="status">{progress}</span>
                <a href=client::url(Page::Review.path()) hidden=filters_in_browser() == Query::default()>"Remove the filters"</a>
                <button disabled=move || queue.seen.read().len() < 2 on:click=move |_| queue.previous()>"Previous" <kbd>"P"</kbd></button>
                <button on:click=move |_| queue.next()>"Next" <kbd>"N"</kbd></button>
            </div>
            {ui::loaded(fetch, show)}
        </main>
    }
    .into_any()
}

/// How many traces wait, and the one at `spot`.
async fn find(spot: Spot) -> Result<(u64, Option<Case>), ApiError> {
    let list = async |after: &str| {
        let waiting = filters_in_browser().with("review", "pending").with("after", after);
        client::get::<Listing>(&waiting.on("/api/v1/traces")).await
    };
    let all = list("").await?;
    let id = match spot {
        Spot::At(id) => Some(id),
        Spot::After(id) if id.is_empty() => all.traces.first().map(|next| next.id.clone()),
        Spot::After(id) => {
            list(&id).await?.traces.first().or(all.traces.first()).map(|next| next.id.clone())
        }
    };
    let Some(id) = id else { return Ok((all.total, None)) };
    Ok((all.total, Some(Case::fetch(id).await?)))
}
