//! Each annotator's work, how far they agree, and what they skipped.

use emend_domain::api::dashboard::{Agreement, Annotator, Dashboard, Skipped};
use leptos::prelude::*;

use super::charts::meter;
use super::{card, nothing_yet};
use crate::traces::list_url;
use crate::ui::{count, duration, grouped};

/// After the name: a heading, and the filter that finds the work it counts.
const COLUMNS: [(&str, &str, &str); 7] = [
    ("Submitted", "status", "submitted"),
    ("Edited", "status", "edited"),
    ("Unedited", "status", "unedited"),
    ("Drafts", "status", "draft"),
    ("Skipped", "status", "skipped"),
    ("Approved", "review", "approved"),
    ("Rejected", "review", "rejected"),
];

pub fn annotators_and_agreement(figures: &Dashboard) -> AnyView {
    view! {
        <div class="dash-split">
            {card("Annotators", &format!("{} at work", figures.annotators.len()), annotators(&figures.annotators))}
            <div class="dash-side">
                {card("Agreement", "on which steps needed fixing", agreement(&figures.agreement))}
                {card("Skipped", "latest first", skips(&figures.skips, figures.stats.counts.skipped))}
            </div>
        </div>
    }
    .into_any()
}

fn annotators(annotators: &[Annotator]) -> AnyView {
    let Some(most) = annotators.iter().map(|annotator| annotator.counts.submitted).max() else {
        return nothing_yet("Nobody has started yet. Invite annotators under People.");
    };
    let row = |Annotator { name, counts: own, median_seconds }: &Annotator| {
        let counts = [
            own.submitted,
            own.edited,
            own.unedited,
            own.drafts,
            own.skipped,
            own.approved,
            own.rejected,
        ];
        let cell = |((_, filter, value), count): ((&str, &'static str, &str), u64)| {
            let href = (count > 0).then(|| list_url(&[("annotator", name), (filter, value)]));
            view! { <td class="number"><a href=href>{grouped(count)}</a></td> }
        };
        view! {
            <tr>
                <th scope="row"><bdi title=name.clone()>{name.clone()}</bdi> {meter(own.submitted, most, "")}</th>
                {COLUMNS.into_iter().zip(counts).map(cell).collect_view()}
                <td class="number">{median_seconds.map_or("–".into(), duration)}</td>
            </tr>
        }
    };
    let headings = COLUMNS.into_iter().map(|column| column.0).chain(["Median time"]);
    let headings =
        headings.map(|heading| view! { <th class="number">{heading}</th> }).collect_view();
    let rows = annotators.iter().map(row).collect_view();
    view! {
        <div class="dash-table">
            <table><thead><tr><th>"Name"</th> {headings}</tr></thead> <tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

fn agreement(agreement: &Agreement) -> AnyView {
    if agreement.traces == 0 {
        return nothing_yet("Shown once two annotators have submitted the same trace.");
    }
    let (figure, meaning) = match agreement.alpha {
        Some(alpha) => (
            js_sys::Number::from(alpha).to_fixed(2).map(String::from).unwrap_or_default(),
            "Krippendorff’s α. Chance is 0, and full agreement is 1.",
        ),
        None => {
            ("–".into(), "Krippendorff’s α needs some steps that were fixed and some that were not")
        }
    };
    view! {
        <p class="dash-alpha"><b>{figure}</b> " " <span class="label">{meaning}</span></p>
        <p>
            {count(agreement.steps, "step")} " compared in "
            <a href=list_url(&[("overlap", "any")])>{count(agreement.traces, "trace")}</a> <br />
            "Annotators differ on "
            <a href=list_url(&[("overlap", "disputed")])>{count(agreement.disputed, "trace")}</a>
        </p>
    }
    .into_any()
}

fn skips(skips: &[Skipped], total: u64) -> AnyView {
    if skips.is_empty() {
        return nothing_yet("No trace has been skipped.");
    }
    let item = |Skipped { trace_id, annotator, note }: &Skipped| {
        view! {
            <li>
                <a href=list_url(&[("trace", trace_id)])><bdi>{trace_id.clone()}</bdi></a> " "
                <bdi class="label">{annotator.clone()}</bdi>
                <p dir="auto">{note.clone()}</p>
            </li>
        }
    };
    view! {
        <ul class="dash-skips">{skips.iter().map(item).collect_view()}</ul>
        <a href=list_url(&[("status", "skipped")])>{format!("See {}", count(total, "skip"))}</a>
    }
    .into_any()
}
