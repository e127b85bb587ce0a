//! The side panel: the view, what the correction amounts to, the questions and the guidelines.

use emend_domain::api::work::Guidelines;
use emend_domain::correction::Draft;
use leptos::prelude::*;

use super::questions::question;
use crate::client::{self, boot};
use crate::editor::state::{Counts, Dialog, Editor, editing};
use crate::editor::widgets::{button, group, live, nothing, span, when};
use crate::ui::loaded;

pub fn side(editor: Editor) -> AnyView {
    let (project, navigator) = (&boot().project, editor.navigator);
    let view_button = |label, reading| {
        button(label)
            .pressed(move || navigator.reading.get() == reading)
            .on(move || navigator.reading.set(reading))
    };
    let guidelines = match boot().has_guidelines {
        true => button("Guidelines")
            .pressed(move || navigator.guidelines.get())
            .on(move || navigator.guidelines.update(|shown| *shown = !*shown)),
        false => nothing(),
    };
    let mut cards = vec![
        card(
            "View",
            vec![group(
                "row",
                vec![view_button("Edit", false), view_button("Read in panes", true), guidelines],
            )],
        ),
        when(move || navigator.guidelines.get(), guidelines_card),
        correction_card(editor),
    ];
    cards.extend(project.scoring.as_ref().filter(|scoring| scoring.show_score).map(|scoring| {
        let steps = editor.trace().steps.len();
        let score =
            Memo::new(move |_| editor.watch(|draft, _| scoring.score(draft.judgements(), steps)));
        let number = |value: f64| {
            String::from(
                js_sys::Number::from((value * 100.0).round() / 100.0).to_locale_string("en"),
            )
        };
        let figures = live(move || {
            let score = score.get();
            let name = if score.complete { "Score" } else { "Score so far" };
            vec![
                figure(name, format!("{} / {}", number(score.running), number(scoring.max_score))),
                figure("Steps judged", format!("{} of {steps}", score.judged)),
            ]
            .into_any()
        });
        card("Scoring", vec![figures, span("label", scoring.description.clone())])
    }));
    cards.extend(project.questions.iter().map(|asked| question(editor, asked)));
    view! { <aside class="side-panel" aria-label="This correction">{cards}</aside> }.into_any()
}

fn card(title: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <section class="card stack"><h2 class="eyebrow">{title}</h2> {children}</section> }
        .into_any()
}

fn figure(name: &'static str, value: String) -> AnyView {
    view! { <p class="row figure">{name} <b class="push">{value}</b></p> }.into_any()
}

fn correction_card(editor: Editor) -> AnyView {
    let counts = Memo::new(move |_| editor.summary.read().counts);
    let blocking = Memo::new(move |_| editor.summary.read().blocking);
    let warning = live(move || {
        let words = |step| {
            format!(
                "Later changes will not become training pairs until you check the result of {}.",
                editor.step_name(Some(step))
            )
        };
        blocking.get().map_or_else(nothing, |step| span("notice", words(step)))
    });
    let travel = |label, can: fn(&Draft) -> bool, go: fn(&mut Draft)| {
        button(label)
            .class("small")
            .disabled(move || !editor.watch(|draft, _| can(draft)))
            .on(move || editor.change(|draft, _| go(draft)))
    };
    let open =
        |label, dialog| button(label).class("link").on(move || editor.dialog.set(Some(dialog)));
    let mut children = vec![
        live(move || {
            let Counts { fields, inserted, deleted, moved, pairs } = counts.get();
            let steps =
                [("Steps inserted", inserted), ("Steps deleted", deleted), ("Steps moved", moved)];
            [("Fields edited", fields)]
                .into_iter()
                .chain(steps.into_iter().filter(|(_, count)| *count > 0))
                .chain([("Training pairs", pairs)])
                .map(|(name, count)| figure(name, count.to_string()))
                .collect::<Vec<_>>()
                .into_any()
        }),
        warning,
        group(
            "row",
            vec![
                open("Preview training rows", Dialog::Preview),
                open("Earlier versions", Dialog::Versions),
            ],
        ),
    ];
    children.extend(editing().allow_step_changes.then(|| {
        group(
            "row",
            vec![
                travel("Undo step change", Draft::can_undo, Draft::undo),
                travel("Redo", Draft::can_redo, Draft::redo),
            ],
        )
    }));
    card("This correction", children)
}

fn guidelines_card() -> AnyView {
    let show = |guidelines: Guidelines| match guidelines.html.is_empty() {
        true => span("muted", "This project has no guidelines."),
        false => view! { <div class="guidelines" inner_html=guidelines.html></div> }.into_any(),
    };
    card("Guidelines", vec![loaded(|| client::get("/api/v1/guidelines"), show)])
}
