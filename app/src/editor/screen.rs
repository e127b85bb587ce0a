//! What the page shows below the header.

use std::rc::Rc;

use emend_domain::Trace;
use emend_domain::api::work::{Handout, Progress};
use leptos::prelude::*;
use leptos::tachys::view::any_view::AnyViewState;

use super::navigation::{Navigator, Target};
use super::panels::skip_note;
use super::widgets::{after, button};
use crate::client::{ApiError, url};
use crate::ui::{count, problem};

/// Milliseconds until the next screen shows. Freeing the last one would hold that up.
const ONCE_SHOWN: u64 = 30;

pub enum Screen {
    Loading,
    Trace(Box<Handout>, Rc<Trace>),
    Finished(Progress),
    Failed(ApiError),
}

impl Screen {
    pub fn open(self, navigator: Navigator) -> Built {
        let plain = |view: Box<dyn FnOnce() -> AnyView>| {
            Built::new(navigator.owner.read_value().child(), view)
        };
        match self {
            Screen::Trace(handout, trace) => {
                navigator.ahead.workspace(navigator, trace, &handout.correction).open(*handout)
            }
            Screen::Loading => plain(Box::new(loading)),
            Screen::Finished(progress) => plain(Box::new(move || finished(navigator, progress))),
            Screen::Failed(error) => plain(Box::new(move || failed(navigator, &error))),
        }
    }
}

/// A screen's elements, on the page or off it.
pub struct Built {
    view: AnyViewState,
    pub owner: Owner,
}

impl Built {
    pub fn new(owner: Owner, view: impl FnOnce() -> AnyView) -> Built {
        Built { view: owner.with(|| untrack(|| view().build())), owner }
    }

    pub fn mount(&mut self) {
        document().body().inspect(|body| self.view.mount(body, None));
    }

    pub fn remove(mut self) {
        self.view.unmount();
        after(ONCE_SHOWN, move || drop(self));
    }
}

impl Drop for Built {
    fn drop(&mut self) {
        self.owner.cleanup();
    }
}

fn loading() -> AnyView {
    view! { <main class="page"><p class="muted waiting">"Loading…"</p></main> }.into_any()
}

fn failed(navigator: Navigator, error: &ApiError) -> AnyView {
    view! {
        <main class="page">
            {problem(error, move || navigator.go(Target::from_address()))}
            <a href=url("/")>"Go to the next trace in the queue"</a>
        </main>
    }
    .into_any()
}

fn finished(navigator: Navigator, Progress { done, skipped, last, .. }: Progress) -> AnyView {
    let skipped = if skipped > 0 { format!(" and skipped {skipped}") } else { String::new() };
    let back =
        last.map(|id| button("← Previous").on(move || navigator.go(Target::Trace(id.clone()))));
    view! {
        <main class="page finished">
            <h1>"All done"</h1>
            <p class="muted">{format!("No traces are left for you. You submitted {}{skipped}.", count(done, "trace"))}</p>
            <p class="row">
                {back} <a class="button" href=url("/work")>"See my work"</a>
                {button("Check again").on(move || navigator.go(Target::Next))}
            </p>
            {skip_note(navigator)}
        </main>
    }
    .into_any()
}
