use leptos::prelude::*;
use web_sys::HtmlTextAreaElement;

use crate::editor::worker;
use crate::ui::settle;

/// Longer text gets a box of fixed height, so that typing in it never moves the page.
const TALL_BYTES: usize = 1_800;
const TALL_LINES: usize = 18;
/// A longer text may need the worker for its diff.
const LARGE_BYTES: usize = 5_000;

pub fn is_tall(text: &str) -> bool {
    text.len() > TALL_BYTES || text.lines().count() > TALL_LINES
}

/// The direction of the first letter, if any letter runs from right to left.
///
/// The browser can work this out, but Chromium's `dir="auto"` reads the whole text again for each
/// line that is set or pasted, and a direction for each paragraph triples the cost of a keystroke.
fn direction(text: &str) -> Option<&'static str> {
    let is_right_to_left = |c| {
        matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'
            | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
    };
    if text.is_ascii() || !text.chars().any(is_right_to_left) {
        return None;
    }
    let first = text.chars().find(|c| c.is_alphabetic());
    Some(if first.is_some_and(is_right_to_left) { "rtl" } else { "ltr" })
}

/// A box that starts with `text`. Nothing writes to it afterwards, which keeps the caret, an
/// IME's composition and the browser's undo intact; to change its text, build it again.
pub fn textarea(name: String, is_code: bool, text: String, typed: Box<dyn Fn(String)>) -> AnyView {
    let (tall, rows, is_large) =
        (is_tall(&text), text.lines().count().clamp(1, TALL_LINES), text.len() > LARGE_BYTES);
    // It lets `:placeholder-shown` find a new, empty box, and is restyled on every key.
    let placeholder = text.is_empty().then_some(" ");
    let dir = RwSignal::new(direction(&text));
    let input = move |event| {
        let text = event_target::<HtmlTextAreaElement>(&event).value();
        settle(dir, direction(&text));
        typed(text);
    };
    view! {
        <textarea
            class="text"
            class:code=is_code
            class:tall=tall
            dir=dir
            placeholder=placeholder
            rows=rows
            spellcheck=(!is_code && !tall).to_string()
            autocapitalize="off"
            aria-label=name
            prop:value=text
            on:focus=move |_| {
                if is_large {
                    worker::warm_up();
                }
            }
            on:input=input
        ></textarea>
    }
    .into_any()
}
