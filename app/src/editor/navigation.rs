//! Which trace is open, and how the next one gets there.

use std::rc::Rc;

use emend_domain::Trace;
use emend_domain::api::work::{Handout, Progress, Upcoming};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::backup;
use super::widgets::after;
use crate::client::{self, ApiError, Method, encode, trace_path};

/// Milliseconds that the open trace has to itself before the next one is loaded.
const LOAD_AHEAD_AFTER: u64 = 100;

#[derive(Default)]
pub enum Screen {
    #[default]
    Loading,
    Trace(Box<Handout>, Rc<Trace>),
    Finished(Progress),
    Failed(ApiError),
}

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
    screen: StoredValue<Screen, LocalStorage>,
    opened: RwSignal<usize>,
    requested: StoredValue<usize>,
    ahead: StoredValue<Option<(Upcoming, Rc<Trace>)>, LocalStorage>,
    /// The trace that was skipped on the way to this screen.
    pub skipped: RwSignal<Option<String>>,
    /// When Submit or Skip was last pressed, so that a double press does not pass a trace over.
    pub last_press: StoredValue<f64>,
    /// Whether the reading panes are shown. It lasts from trace to trace, like `guidelines`.
    pub reading: RwSignal<bool>,
    pub guidelines: RwSignal<bool>,
}

impl Navigator {
    pub fn start() -> Navigator {
        let navigator = Navigator {
            screen: StoredValue::new_local(Screen::Loading),
            opened: RwSignal::new(0),
            requested: StoredValue::new(0),
            ahead: StoredValue::new_local(None),
            skipped: RwSignal::new(None),
            last_press: StoredValue::new(0.0),
            reading: RwSignal::new(client::boot().project.panes.open_first),
            guidelines: RwSignal::new(false),
        };
        match client::take_data("handout").zip(client::take_data("trace")) {
            Some((handout, trace)) => navigator.arrive(Screen::Trace(handout, Rc::new(trace))),
            None => navigator.go(Target::from_address()),
        }
        window_event_listener(leptos::ev::popstate, move |_| navigator.go(Target::from_address()));
        after(2_000, || spawn_local(backup::send_forgotten()));
        navigator
    }

    /// Changes whenever there is a new screen to take.
    pub fn opened(self) -> Signal<usize> {
        self.opened.into()
    }

    pub fn take_screen(self) -> Screen {
        self.screen.try_update_value(std::mem::take).unwrap_or_default()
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
                let trace = self.trace(&handout).await?;
                Screen::Trace(handout, trace)
            }
        };
        if self.requested.get_value() == request {
            self.skipped.set(skipped);
            self.arrive(screen);
        }
        Ok(())
    }

    fn arrive(self, screen: Screen) {
        let (id, upcoming) = match &screen {
            Screen::Trace(handout, _) => (Some(handout.id.clone()), handout.upcoming.clone()),
            _ => (None, None),
        };
        if id != client::query("trace") {
            let address = id.map_or("/".into(), |id| format!("/?trace={}", encode(&id)));
            client::show_address(&address, self.opened.get_untracked() > 0);
        }
        if let Some(upcoming) = upcoming {
            after(LOAD_AHEAD_AFTER, move || spawn_local(self.load_ahead(upcoming)));
        }
        self.show(screen);
    }

    async fn trace(self, handout: &Handout) -> Result<Rc<Trace>, ApiError> {
        match self.ahead.get_value() {
            Some((loaded, trace))
                if loaded.id == handout.id && loaded.content_hash == handout.content_hash =>
            {
                Ok(trace)
            }
            _ => fetch_trace(&handout.id).await,
        }
    }

    async fn load_ahead(self, upcoming: Upcoming) {
        if let Ok(trace) = fetch_trace(&upcoming.id).await {
            self.ahead.set_value(Some((upcoming, trace)));
        }
    }

    fn show(self, screen: Screen) {
        self.screen.set_value(screen);
        self.opened.update(|opened| *opened += 1);
    }
}

async fn fetch_trace(id: &str) -> Result<Rc<Trace>, ApiError> {
    client::get(&trace_path(id, "")).await.map(Rc::new)
}
