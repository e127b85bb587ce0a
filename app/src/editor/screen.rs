//! What the page shows below the header.

use std::rc::Rc;

use emend_domain::Trace;
use emend_domain::api::work::{Handout, Progress};
use leptos::prelude::*;
use leptos::tachys::view::any_view::AnyViewState;

use super::navigation::{Navigator, Target};
use super::panels::skip_note;
use super::widgets::{after_paint, button};
use super::workspace::workspace;
use crate::client::{ApiError, url};
use crate::ui::{count, problem};

pub enum Screen {
    Loading,
    Trace(Box<Handout>, Rc<Trace>),
    Finished(Progress),
    Failed(ApiError),
}

/// A screen that is on the page.
pub struct Mounted(AnyViewState, Owner);

impl Screen {
    pub fn mount(self, navigator: Navigator) -> Mounted {
        let owner = navigator.owner.read_value().child();
        let mut view = owner.with(|| untrack(|| self.view(navigator).build()));
        document().body().inspect(|body| view.mount(body, None));
        Mounted(view, owner)
    }

    fn view(self, navigator: Navigator) -> AnyView {
        match self {
            Screen::Loading => {
                view! { <main class="page"><p class="muted waiting">"Loading…"</p></main> }
                    .into_any()
            }
            Screen::Trace(handout, trace) => workspace(navigator, *handout, trace),
            Screen::Finished(progress) => finished(navigator, progress),
            Screen::Failed(error) => view! {
                <main class="page">
                    {problem(&error, move || navigator.go(Target::from_address()))}
                    <a href=url("/")>"Go to the next trace in the queue"</a>
                </main>
            }
            .into_any(),
        }
    }
}

impl Mounted {
    /// Freeing a screen takes as long as building one, so that waits until the next is painted.
    pub fn remove(self) {
        let Mounted(mut view, owner) = self;
        view.unmount();
        after_paint(move || {
            drop(view);
            owner.cleanup();
        });
    }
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
