//! Small controls. They take boxed closures, so that each is compiled once however often it is used.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

pub fn after(milliseconds: u64, task: impl FnOnce() + 'static) {
    set_timeout(Box::new(task) as Box<dyn FnOnce()>, Duration::from_millis(milliseconds));
}

/// Runs `task` once the next frame has been painted.
pub fn after_paint(task: impl FnOnce() + 'static) {
    request_animation_frame(Box::new(move || after(0, task)) as Box<dyn FnOnce()>);
}

/// Runs `task` once the page has followed its signals. It waits for no frame, so no key is lost.
pub fn once_built(task: impl FnOnce() + 'static) {
    /// More rounds of effects than it takes to build a card inside a block inside a view.
    const ROUNDS: usize = 6;
    leptos::task::spawn_local(async move {
        for _ in 0..ROUNDS {
            leptos::task::tick().await;
        }
        task();
    });
}

/// Scrolls as little as it takes to show `element`.
pub fn bring_into_view(element: &HtmlElement) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

pub fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Builds its view again whenever a signal that `build` reads changes.
pub fn live(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(build: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || build()).into_any()
    }
    erased(Box::new(build))
}

/// Shows `build` while `shown` holds, and builds it only when that changes.
pub fn when(
    shown: impl Fn() -> bool + Send + Sync + 'static,
    build: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(
        shown: Box<dyn Fn() -> bool + Send + Sync>,
        build: Box<dyn Fn() -> AnyView + Send + Sync>,
    ) -> AnyView {
        let shown = Memo::new(move |_| shown());
        live(move || if shown.get() { untrack(&build) } else { nothing() })
    }
    erased(Box::new(shown), Box::new(build))
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    fn erased(class: &'static str, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    erased(class, text.into())
}

pub struct Button {
    label: String,
    class: &'static str,
    name: Option<String>,
    key: Option<String>,
    tooltip: Option<String>,
    pressed: Option<Signal<bool>>,
    disabled: Option<Signal<bool>>,
}

pub fn button(label: impl Into<String>) -> Button {
    Button {
        label: label.into(),
        class: "",
        name: None,
        key: None,
        tooltip: None,
        pressed: None,
        disabled: None,
    }
}

impl Button {
    pub fn class(self, class: &'static str) -> Button {
        Button { class, ..self }
    }

    /// What a screen reader says, where the label alone does not say which step is meant.
    pub fn name(self, name: String) -> Button {
        Button { name: Some(name), ..self }
    }

    /// The key to show beside the label.
    pub fn key(self, key: &str) -> Button {
        Button { key: Some(key.into()), ..self }
    }

    pub fn tooltip(self, tooltip: &str) -> Button {
        Button { tooltip: Some(tooltip.to_owned()).filter(|text| !text.is_empty()), ..self }
    }

    pub fn pressed(self, pressed: impl Fn() -> bool + Send + Sync + 'static) -> Button {
        Button { pressed: Some(flag(Box::new(pressed))), ..self }
    }

    pub fn disabled(self, disabled: impl Fn() -> bool + Send + Sync + 'static) -> Button {
        Button { disabled: Some(flag(Box::new(disabled))), ..self }
    }

    pub fn on(self, click: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(click))
    }

    fn build(self, click: Box<dyn Fn()>) -> AnyView {
        let Button { label, class, name, key, tooltip, pressed, disabled } = self;
        view! {
            <button
                class=class
                aria-label=name
                title=tooltip
                aria-pressed=pressed.map(|pressed| move || pressed.get().to_string())
                disabled=disabled.map(|disabled| move || disabled.get())
                on:click=move |_| click()
            >
                {label}
                {key.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
            </button>
        }
        .into_any()
    }
}

fn flag(read: Box<dyn Fn() -> bool + Send + Sync>) -> Signal<bool> {
    Signal::derive(read)
}

/// A line of text. It shows `value` and is not written to again, which would disturb an IME.
pub fn input(
    class: &'static str,
    name: String,
    placeholder: &'static str,
    value: &str,
    typed: impl Fn(String) + 'static,
) -> AnyView {
    fn erased(
        class: &'static str,
        name: String,
        placeholder: &'static str,
        value: String,
        typed: Box<dyn Fn(String)>,
    ) -> AnyView {
        view! {
            <input class=class dir="auto" autocomplete="off" aria-label=name placeholder=placeholder value=value on:input=move |event| typed(event_target_value(&event)) />
        }
        .into_any()
    }
    erased(class, name, placeholder, value.into(), Box::new(typed))
}

/// `options` are values with their labels.
pub fn select(
    name: String,
    options: Vec<(String, String)>,
    value: &str,
    chosen: impl Fn(String) + 'static,
) -> AnyView {
    fn erased(
        name: String,
        options: Vec<(String, String)>,
        value: &str,
        chosen: Box<dyn Fn(String)>,
    ) -> AnyView {
        let options: Vec<_> = options.into_iter().map(|(key, label)| view! { <option selected=key == value value=key.clone()>{label}</option> }).collect();
        view! { <select aria-label=name on:change=move |event| chosen(event_target_value(&event))>{options}</select> }.into_any()
    }
    erased(name, options, value, Box::new(chosen))
}
