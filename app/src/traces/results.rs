//! One page of the list.

use emend_domain::api::dashboard::{Listed, ListedWork, Listing};
use leptos::prelude::*;

use super::go;
use crate::ui::{Query, badge, count, grouped, verdict_badge};
use crate::{Page, client};

const ANNOTATORS_SHOWN: usize = 4;

pub fn results(listing: Listing, address: RwSignal<Query>, catching_up: bool) -> AnyView {
    let Listing { total, matching_work, page, pages, unindexed, traces } = listing;
    let here = address.get();
    let noun = match here.get("status") {
        "draft" => "draft",
        "skipped" => "skip",
        _ => "correction",
    };
    let work =
        matching_work.filter(|work| *work > total).map(|work| format!(", {}", count(work, noun)));
    let turn = move |to: u64, label: &'static str| {
        let click = move |_| {
            go(address, address.get_untracked().with("page", &to.to_string()), true);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        };
        view! { <button disabled=!(1..=pages).contains(&to) || to == page on:click=click>{label}</button> }
    };
    let row = |Listed { id, task, steps, mut work }| {
        let href = client::url(&here.with("trace", &id).on(Page::Traces.path()));
        let wanted = here.get("annotator");
        work.sort_by_key(|work| {
            (work.annotator != wanted, work.skip_note.is_some() != (noun == "skip"))
        });
        let more = work.len().saturating_sub(ANNOTATORS_SHOWN);
        view! {
            <tr>
                <th scope="row"><a href=href><bdi>{id}</bdi></a></th>
                <td><p class="list-task" dir="auto">{task}</p></td>
                <td class="number">{steps.to_string()}</td>
                <td>
                    {work.into_iter().take(ANNOTATORS_SHOWN).map(one_persons).collect_view()}
                    <p class="label" hidden=more == 0>{format!("and {more} more")}</p>
                </td>
            </tr>
        }
    };
    let rows = traces.into_iter().map(row).collect_view();
    let queue = client::url(&here.with("page", "").with("review", "").on(Page::Review.path()));
    view! {
        <div class="row">
            <p role="status"><b>{count(total, "trace")}</b>{work}</p>
            <a class="push" href=queue hidden=total == 0>"Review what is waiting among these"</a>
        </div>
        <p class="notice" hidden=!catching_up>
            {format!("Search is catching up with new traces: {} to go. Results may be incomplete.", grouped(unindexed))}
        </p>
        <p class="card dash-empty" hidden=total != 0>"No trace matches."</p>
        <div class="card list-table" hidden=total == 0>
            <table>
                <thead><tr><th>"Trace"</th> <th>"Task"</th> <th class="number">"Steps"</th> <th>"Work"</th></tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        <nav class="row list-pages" aria-label="Pages of the list" hidden=pages == 1>
            {turn(1, "First")} {turn(page - 1, "Previous")}
            <span>{format!("Page {} of {}", grouped(page), grouped(pages))}</span>
            {turn(page + 1, "Next")} {turn(pages, "Last")}
        </nav>
    }
    .into_any()
}

fn one_persons(ListedWork { annotator, edited, verdict, draft, skip_note }: ListedWork) -> AnyView {
    let states = [
        edited.map(|edited| if edited { "edited" } else { "unedited" }),
        skip_note.is_some().then_some("skipped"),
        draft.then_some("draft"),
    ];
    let badge = |state| badge(if state == "edited" { "" } else { "plain" }, state);
    view! {
        <div class="list-work">
            <bdi>{annotator}</bdi> {states.into_iter().flatten().map(badge).collect_view()} {verdict.map(verdict_badge)}
            <i class="text" dir="auto">{skip_note}</i>
        </div>
    }
    .into_any()
}
