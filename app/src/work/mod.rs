//! "My work": what a person has submitted, drafted and skipped, and what was sent back to them.

use emend_domain::api::work::{Progress, WorkItem, WorkList};
use leptos::prelude::*;

use crate::Page;
use crate::client::{self, url};
use crate::ui::{Query, badge, loaded, local_time, table, verdict_badge};

const FILTERS: [(&str, &str); 4] =
    [("", "All"), ("submitted", "Submitted"), ("drafts", "Drafts"), ("skipped", "Skipped")];
const HEADINGS: [&str; 4] = ["Trace", "Task", "Status", "Last change"];

pub fn page() -> AnyView {
    // The page's address and the API take the same query.
    let query = Query::in_browser(&["only", "before"]);
    let path = query.on("/api/v1/me/work");
    let list = loaded(
        move || {
            let path = path.clone();
            async move { client::get(&path).await }
        },
        move |list| sections(list, query.get("only")),
    );
    let progress = loaded(
        || client::get("/api/v1/me/progress"),
        |Progress { done, skipped, total, .. }| {
            view! { <p class="muted">{format!("{done} of {total} submitted, {skipped} skipped")}</p> }.into_any()
        },
    );
    view! {
        <main class="page">
            <div class="row"><h1>"My work"</h1> {progress} <a class="button primary push" href=url("/")>"Go on annotating"</a></div>
            {list}
        </main>
    }
    .into_any()
}

fn sections(WorkList { sent_back, items, next }: WorkList, only: &str) -> AnyView {
    let address = |only: &str, before: &str| {
        url(&Query::from_iter([("only", only), ("before", before)]).on(Page::Work.path()))
    };
    let filters = FILTERS.map(|(filter, title)| {
        view! { <a class="button" href=address(filter, "") aria-current=(filter == only).then_some("true")>{title}</a> }
    });
    let rows = |items: Vec<WorkItem>| {
        table(&HEADINGS, items.into_iter().map(row).collect(), "There is nothing here yet.")
    };
    let sent_back = (!sent_back.is_empty()).then(|| {
        view! { <section class="card stack own-work sent-back"><h2>"Sent back to you"</h2> {rows(sent_back)}</section> }.into_any()
    });
    let older = next.map(|before| {
        view! { <p><a href=address(only, &before.to_string())>"Older work"</a></p> }.into_any()
    });
    view! {
        {sent_back}
        <section class="card stack own-work">
            <nav class="row" aria-label="Kinds of work">{filters}</nav>
            {rows(items)}
            {older}
        </section>
    }
    .into_any()
}

fn row(item: WorkItem) -> AnyView {
    let state = match (item.edited, &item.skip_note) {
        (Some(true), _) => Some(badge("", "edited")),
        (Some(false), _) => Some(badge("", "looked right")),
        (None, Some(_)) => Some(badge("warn", "skipped")),
        (None, None) => (!item.has_draft).then(|| badge("warn", "in hand")),
    };
    let draft = item.has_draft.then(|| badge("warn", "draft"));
    let verdict = item.review.as_ref().map(|review| verdict_badge(review.verdict));
    let badges: Vec<_> =
        [state, draft, verdict].into_iter().flatten().map(|it| (it, " ")).collect();
    let remarks = [
        item.review.map(|review| (review.reviewer, review.comment)),
        item.skip_note.map(|note| ("Your note".into(), note)),
    ];
    let remarks: Vec<_> = (remarks.into_iter().flatten().filter(|(_, text)| !text.is_empty()))
        .map(|(who, text)| {
            view! { <p class="remark text"><bdi>{who}</bdi> ": " <bdi>{text}</bdi></p> }.into_any()
        })
        .collect();
    let address = url(&Query::from_iter([("trace", &item.id)]).on(Page::Editor.path()));
    view! {
        <tr>
            <th scope="row"><a href=address><bdi>{item.id}</bdi></a></th>
            <td><p dir="auto">{item.task}</p> {remarks}</td>
            <td>{badges}</td>
            <td>{local_time(&item.updated_at)}</td>
        </tr>
    }
    .into_any()
}
