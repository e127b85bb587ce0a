//! The export page, and the download buttons of the admin page.

mod choice;
mod recipes;

use emend_domain::api::export::{FileEntry, FilePreview, Format, Manifest, Overview};
use leptos::prelude::*;

use crate::Page;
use crate::client;
use crate::ui::{count, loaded};
use choice::Choice;

/// Characters of a row that are shown.
const ROW_LIMIT: usize = 4_000;

pub fn page() -> AnyView {
    let choice = RwSignal::new(Choice::from_address());
    let annotators = RwSignal::new(Vec::new());
    // What the counts on the page are for. Downloads are off while that is not what is chosen.
    let counted = RwSignal::new(None);
    Effect::new(move || client::show_address(&choice.read().page_path(), false));
    let fetch = move || {
        let asked = choice.get();
        async move {
            let overview = client::get(&asked.overview_path()).await;
            if asked == choice.get_untracked() {
                counted.set(Some(asked.clone()));
            }
            overview.map(|overview: Overview| (asked, overview))
        }
    };
    let show = move |(asked, mut overview): (Choice, Overview)| {
        if annotators.read() != overview.annotators {
            annotators.set(std::mem::take(&mut overview.annotators));
        }
        contents(&asked, overview)
    };
    let is_behind = move || counted.read().as_ref() != Some(&choice.read());
    view! {
        <main class="page">
            <h1>"Export"</h1>
            {choice::form(choice, annotators)}
            <div class="export-result" inert=is_behind>{loaded(fetch, show)}</div>
        </main>
    }
    .into_any()
}

pub fn downloads() -> AnyView {
    let all = Choice::everything(Format::TrajectoryCorrection);
    let files = ["trajectory_corrections.json", "trajectory_sft.jsonl", "trajectory_dpo.jsonl"];
    let button =
        |file| view! { <a class="button code" href=all.file_url(file) download>{file}</a> };
    view! {
        <div class="stack">
            <div class="row">{files.map(button).collect_view()}</div>
            <p><a href=client::url(Page::Export.path())>"Trainer formats and filters"</a></p>
        </div>
    }
    .into_any()
}

fn contents(choice: &Choice, Overview { manifest, preview, .. }: Overview) -> AnyView {
    let Manifest { submitted, edited, used, files, .. } = &manifest;
    let totals = format!(
        "{submitted} submitted: {edited} edited and {} unedited. The training files draw on {}.",
        submitted - edited,
        count(*used, "correction"),
    );
    let listed = FileEntry { name: emend_exports::MANIFEST.into(), ..FileEntry::default() };
    let rows = files.iter().chain([&listed]).map(|file| file_row(choice, file)).collect_view();
    let notes = preview.notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view();
    let first_rows = preview.files.into_iter().filter(|file| !file.rows.is_empty());
    let first_rows: Vec<_> = first_rows.enumerate().map(first_rows_of).collect();
    let is_empty = first_rows.is_empty();
    view! {
        <section class="card stack">
            <h2>"Files"</h2>
            <p role="status">{totals}</p>
            <table>
                <thead>
                    <tr><th>"Download"</th> <th class="number">"Rows"</th> <th class="number">"Left out"</th> <th class="number">"Size"</th></tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            <ul class="export-notes">{notes}</ul>
        </section>
        <section class="card stack">
            <h2>"From here to a training run"</h2>
            {recipes::for_files(choice, files)}
        </section>
        <section class="card stack" hidden=is_empty>
            <h2>"First rows"</h2>
            {first_rows}
        </section>
    }
    .into_any()
}

fn file_row(choice: &Choice, file: &FileEntry) -> AnyView {
    let has_rows = file.has_rows();
    let number = |number: u64| has_rows.then(|| number.to_string());
    let size = has_rows.then(|| match file.bytes.div_ceil(1000) {
        kilobytes @ ..10_000 => format!("{kilobytes} KB"),
        kilobytes => format!("{} MB", kilobytes / 1000),
    });
    view! {
        <tr>
            <td><a class="code" href=choice.file_url(&file.name) download>{file.name.clone()}</a></td>
            <td class="number">{number(file.rows)}</td>
            <td class="number">{number(file.left_out.values().sum())}</td>
            <td class="number">{size}</td>
        </tr>
    }
    .into_any()
}

fn first_rows_of((position, file): (usize, FilePreview)) -> AnyView {
    let row = |mut row: String| {
        if let Some((end, _)) = row.char_indices().nth(ROW_LIMIT) {
            row.replace_range(end.., " …");
        }
        view! { <pre class="export-code" dir="ltr">{row}</pre> }
    };
    view! {
        <details open=position == 0>
            <summary class="code">{file.name}</summary>
            <div class="stack">{file.rows.into_iter().map(row).collect_view()}</div>
        </details>
    }
    .into_any()
}
