//! The editor's page: the outline, the cards or panes, the side panel and the footer.

use std::rc::Rc;

use emend_domain::Trace;
use emend_domain::api::work::{CorrectionState, Handout};
use leptos::ev;
use leptos::prelude::*;

use super::lists::{afresh, lazy};
use super::navigation::Navigator;
use super::screen::Built;
use super::state::{Editor, Row};
use super::widgets::when;
use super::{card, dialogs, keys, panels};

/// A guess at a card's height in pixels, for the part of a long trace that is not built yet.
const CARD_HEIGHT: usize = 190;

/// It is built off the page, and hears of keys and of leaving only once it is opened.
pub struct Workspace {
    editor: Editor,
    built: Built,
}

impl Workspace {
    pub fn build(navigator: Navigator, trace: Rc<Trace>, stored: &CorrectionState) -> Workspace {
        let owner = navigator.owner.read_value().child();
        let editor = owner.with(|| Editor::new(navigator, trace, stored));
        Workspace { editor, built: Built::new(owner, move || view(editor)) }
    }

    pub fn open(self, handout: Handout) -> Built {
        let Workspace { editor, built } = self;
        built.owner.with(|| {
            editor.open(handout);
            keys::listen(editor);
            back_up_on_leaving(editor);
        });
        built
    }
}

fn view(editor: Editor) -> AnyView {
    let navigator = editor.navigator;
    // A page that is loading has to compile each part as it builds it, so the first cards go first.
    let later = move |build: Box<dyn Fn() -> AnyView + Send + Sync>| {
        when(move || navigator.has_arrived.get(), build)
    };
    let (rows, wanted) = (editor.row_keys(), editor.current_position());
    let cards = move || {
        let row = move |key| match Row::from_key(key) {
            Row::Step(step) => card::step(editor, step),
            Row::Turn(turn) => card::turn(editor, turn),
        };
        vec![lazy(rows, wanted, CARD_HEIGHT, row), later(Box::new(move || card::ending(editor)))]
            .into_any()
    };
    let trace_view = move || {
        vec![
            when(move || !navigator.reading.get(), cards),
            when(move || navigator.reading.get(), move || panels::panes(editor, rows, wanted)),
        ]
        .into_any()
    };

    let beside = move || {
        let side = afresh(editor.epoch.into(), move || panels::side(editor));
        vec![
            panels::outline(editor, rows, wanted),
            side,
            panels::footer(editor),
            dialogs::open_dialog(editor),
        ]
        .into_any()
    };
    view! {
        <div class="workspace" class:with-guidelines=navigator.guidelines>
            <main>{panels::notices(editor)} {card::task(editor)} {afresh(editor.epoch.into(), trace_view)}</main>
            {later(Box::new(beside))}
        </div>
    }
    .into_any()
}

fn back_up_on_leaving(editor: Editor) {
    let back_up = move |_| _ = editor.saver().back_up();
    let listeners = [
        window_event_listener(ev::beforeunload, move |event| {
            if !editor.saver().back_up_for_unload() {
                event.prevent_default();
            }
        }),
        window_event_listener(ev::submit, move |event| save_before_signing_out(editor, &event)),
        // Phones and tablets close a tab without the event above.
        window_event_listener_untyped("visibilitychange", back_up),
        window_event_listener_untyped("pagehide", back_up),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}

fn save_before_signing_out(editor: Editor, event: &web_sys::SubmitEvent) {
    let form = event_target::<web_sys::HtmlFormElement>(event);
    if form.action().ends_with("/sign-out") && editor.is_open() && editor.saver().is_unsaved() {
        event.prevent_default();
        let saver = editor.saver();
        leptos::task::spawn_local(async move {
            // If it fails, the text waits in this browser for its owner.
            let _ = saver.flush().await;
            let _ = form.submit();
        });
    }
}
