//! The admin page: progress, downloads and where the agent fails, live while people work.

mod charts;
mod failures;
mod progress;
mod team;

use std::time::Duration;

use emend_domain::api::dashboard::Dashboard;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use crate::client::{self, ApiError};
use crate::{export, import, ui};

const REFRESH_EVERY: Duration = Duration::from_secs(2);

pub fn page() -> AnyView {
    let figures = RwSignal::new(None::<Dashboard>);
    let failure = RwSignal::new(None::<ApiError>);
    let asking = StoredValue::new(false);
    let refresh = move || {
        asking.set_value(true);
        spawn_local(async move {
            let answer = client::get::<Dashboard>("/api/v1/dashboard").await;
            asking.set_value(false);
            if failure.read_untracked().as_ref() != answer.as_ref().err() {
                failure.set(answer.as_ref().err().cloned());
            }
            if answer.is_ok() && figures.read_untracked().as_ref() != answer.as_ref().ok() {
                keep_focus();
                figures.set(answer.ok());
            }
        });
    };
    refresh();
    let tick = move || {
        if !document().hidden() && !asking.get_value() {
            refresh();
        }
    };
    set_interval(tick, REFRESH_EVERY);

    // Each part keeps its shape, so a refresh changes text and sizes and replaces no element.
    let live = move |part: fn(&Dashboard) -> AnyView| move || figures.read().as_ref().map(part);
    view! {
        <main class="page dash">
            <div class="row">
                <h1>"Dashboard"</h1>
                <span class="badge good" hidden=move || failure.read().is_some()>"Live"</span>
            </div>
            {move || failure.read().as_ref().map(|error| ui::problem(error, refresh))}
            {live(progress::tiles)}
            {live(progress::over_time_and_review)}
            <div class="dash-halves" hidden=move || figures.read().is_none()>
                {card("Download", "all that is submitted", export::downloads())}
                {card("Add traces", "", import::drop_zone())}
            </div>
            {live(team::annotators_and_agreement)}
            {live(failures::section)}
        </main>
    }
    .into_any()
}

/// Where rows change places, the focus follows its link.
fn keep_focus() {
    let focused_link = || document().active_element()?.get_attribute("href");
    let Some(href) = focused_link() else { return };
    request_animation_frame(move || {
        if focused_link().as_ref() != Some(&href) {
            // The address is percent-encoded, so it holds no quotation mark or backslash.
            let link = document().query_selector(&format!(".dash a[href=\"{href}\"]"));
            if let Ok(Some(link)) = link {
                let _ = link.unchecked_into::<web_sys::HtmlElement>().focus();
            }
        }
    });
}

fn card(title: &'static str, hint: &str, body: AnyView) -> AnyView {
    view! {
        <section class="card dash-card">
            <header><h2>{title}</h2> <span class="label">{hint.to_owned()}</span></header>
            {body}
        </section>
    }
    .into_any()
}

fn nothing_yet(text: &'static str) -> AnyView {
    view! { <p class="dash-empty">{text}</p> }.into_any()
}
