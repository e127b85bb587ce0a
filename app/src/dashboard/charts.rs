//! Bars in CSS. Each is a link to its traces.

use emend_domain::api::dashboard::Figure;
use leptos::prelude::*;

use super::nothing_yet;
use crate::traces::list_url;
use crate::ui::grouped;

/// At most this many columns are labelled.
const LABELS: usize = 14;

pub struct Bar {
    pub label: String,
    pub count: u64,
    pub href: String,
    /// A class that colours it.
    pub tone: &'static str,
}

/// A bar for each figure, leading to the list with `filter` set to its value.
pub fn bars(figures: &[Figure], filter: &'static str, label: fn(&str) -> String) -> Vec<Bar> {
    let bar = |Figure { value, count }: &Figure| Bar {
        label: label(value),
        count: *count,
        href: list_url(&[(filter, value)]),
        tone: "",
    };
    figures.iter().map(bar).collect()
}

/// Rounded to a whole number.
pub fn percent(part: u64, whole: u64) -> String {
    format!("{}%", (part * 100 + whole / 2) / whole.max(1))
}

/// A track that is filled in the ratio of `part` to `whole`.
pub fn meter(part: u64, whole: u64, tone: &'static str) -> AnyView {
    view! { <span class="dash-meter"><i class=tone hidden=part == 0 style:width=percent(part, whole)></i></span> }.into_any()
}

fn highest(bars: &[Bar]) -> u64 {
    bars.iter().map(|bar| bar.count).max().unwrap_or(0)
}

pub fn rows(bars: Vec<Bar>, empty: &'static str) -> AnyView {
    let highest = highest(&bars);
    if highest == 0 {
        return nothing_yet(empty);
    }
    let row = |Bar { label, count, href, tone }| {
        let title = label.clone();
        view! {
            <a href=href>
                <bdi title=title>{label}</bdi> " " {meter(count, highest, tone)} <b class="number">{grouped(count)}</b>
            </a>
        }
    };
    view! { <div class="dash-rows">{bars.into_iter().map(row).collect_view()}</div> }.into_any()
}

pub fn columns(bars: Vec<Bar>, empty: &'static str) -> AnyView {
    let (highest, last) = (highest(&bars), bars.len().saturating_sub(1));
    if highest == 0 {
        return nothing_yet(empty);
    }
    let crowded = bars.len() > LABELS;
    let every = if crowded { bars.len().div_ceil(LABELS / 2) } else { 1 };
    let column = |(at, Bar { label, count, href, .. })| {
        let title = format!("{label}: {}", grouped(count));
        view! {
            <a href=(count > 0).then_some(href) title=title>
                <span class=if (last - at) % every == 0 { "dash-tick" } else { "unseen" }>{label}</span> " "
                <i hidden=count == 0 style:height=percent(count, highest)>
                    <b class=if crowded && count < highest { "unseen" } else { "" }>{grouped(count)}</b>
                </i>
            </a>
        }
    };
    let columns = bars.into_iter().enumerate().map(column).collect_view();
    view! { <div class="dash-columns">{columns}</div> }.into_any()
}
