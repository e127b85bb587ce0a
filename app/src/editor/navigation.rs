//! Which trace is open, and how the next one gets there.

use std::rc::Rc;

use emend_domain::api::work::Handout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::ahead::Ahead;
use super::screen::{Built, Screen};
use super::state::backup;
use super::widgets::{after, after_paint};
use crate::client::{self, ApiError, Method, encode, trace_path};
use crate::ui::settle;

/// Milliseconds that the open trace has to itself before the next one is loaded.
const LOAD_AHEAD_AFTER: u64 = 40;

#[derive(Clone)]
pub enum Target {
    Next,
    Trace(String),
    /// A trace that the server has handed out already.
    Handed(Box<Handout>),
}

impl Target {
    pub fn from_address() -> Target {
        client::query("trace").map_or(Target::Next, Target::Trace)
    }
}

#[derive(Clone, Copy)]
pub struct Navigator {
    pub owner: StoredValue<Owner>,
    screen: StoredValue<Option<Built>, LocalStorage>,
    /// Counts the screens that have been shown.
    pub opened: StoredValue<usize>,
    requested: StoredValue<usize>,
    /// Whether the page has shown its first cards, after which it builds all else.
    pub has_arrived: RwSignal<bool>,
    pub ahead: Ahead,
    /// The trace that was skipped on the way to this screen.
    pub skipped: RwSignal<Option<String>>,
    /// When Submit or Skip was last pressed, so that a double press does not pass a trace over.
    pub last_press: StoredValue<f64>,
    /// Whether the reading panes are shown. It lasts from trace to trace, like `guidelines`.
    pub reading: RwSignal<bool>,
    pub guidelines: RwSignal<bool>,
}

impl Navigator {
    pub fn start() {
        let navigator = Navigator {
            owner: StoredValue::new(Owner::new()),
            screen: StoredValue::new_local(None),
            opened: StoredValue::new(0),
            requested: StoredValue::new(0),
            has_arrived: RwSignal::new(false),
            ahead: Ahead::new(),
            skipped: RwSignal::new(None),
            last_press: StoredValue::new(0.0),
            reading: RwSignal::new(client::boot().project.panes.open_first),
            guidelines: RwSignal::new(false),
        };
        match (client::take_data("handout"), client::take_data("trace")) {
            (Some(handout), Some(trace)) => {
                navigator.arrive(Screen::Trace(handout, Rc::new(trace)))
            }
            (handout, _) => {
                navigator.show(Screen::Loading);
                navigator.go(handout.map_or_else(Target::from_address, Target::Handed));
            }
        }
        window_event_listener(leptos::ev::popstate, move |_| navigator.go(Target::from_address()));
        after(2_000, || spawn_local(backup::send_forgotten()));
    }

    pub fn go(self, target: Target) {
        spawn_local(async move {
            if let Err(error) = self.open(target, None).await {
                self.show(Screen::Failed(error));
            }
        });
    }

    /// Leaves the present screen only once the next one is ready.
    pub async fn open(self, target: Target, skipped: Option<String>) -> Result<(), ApiError> {
        let request = self.requested.get_value() + 1;
        self.requested.set_value(request);
        let take = async |path: &str| client::send(Method::POST, path, &()).await;
        let handout = match target {
            Target::Next => take("/api/v1/queue/next").await?,
            Target::Trace(id) => take(&trace_path(&id, "/open")).await?,
            Target::Handed(handout) => Some(handout),
        };
        let screen = match handout {
            None => Screen::Finished(client::get("/api/v1/me/progress").await?),
            Some(handout) => {
                let trace = self.ahead.trace(&handout).await?;
                Screen::Trace(handout, trace)
            }
        };
        if self.requested.get_value() == request {
            settle(self.skipped, skipped);
            self.arrive(screen);
        }
        Ok(())
    }

    fn arrive(self, screen: Screen) {
        let (id, upcoming) = match &screen {
            Screen::Trace(handout, _) => (Some(handout.id.clone()), handout.upcoming.clone()),
            _ => (None, None),
        };
        let request = self.requested.get_value();
        self.show(screen);
        let is_first = !self.has_arrived.get_untracked();
        let follow_up = move || {
            if self.requested.get_value() == request && id != client::query("trace") {
                let address = id.map_or("/".into(), |id| format!("/?trace={}", encode(&id)));
                client::show_address(&address, !is_first);
            }
            settle(self.has_arrived, true);
            if let Some(upcoming) = upcoming {
                after(LOAD_AHEAD_AFTER, move || spawn_local(self.ahead.load(self, upcoming)));
            }
        };
        // This sets the browser to work, which would hold up the paint. The first takes it longer.
        match is_first {
            true => after_paint(move || after_paint(follow_up)),
            false => after_paint(follow_up),
        }
    }

    fn show(self, screen: Screen) {
        self.opened.update_value(|opened| *opened += 1);
        if let Some(old) = self.screen.write_value().take() {
            window().scroll_to_with_x_and_y(0.0, 0.0);
            old.remove();
        }
        let mut built = screen.open(self);
        built.mount();
        self.screen.set_value(Some(built));
    }
}
