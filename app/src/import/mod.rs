//! Adding traces from the admin page.

use emend_domain::api::import::ImportReport;
use leptos::ev::{DragEvent, Event};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{File, FileList, HtmlInputElement};

use crate::client;
use crate::ui::{badge, count};

/// `None` while the file waits or is being read.
type Outcome = Option<Result<ImportReport, String>>;

/// A place to drop files or choose them, and what became of each.
pub fn drop_zone() -> AnyView {
    let uploads = RwSignal::new(Vec::<(String, Outcome)>::new());
    let is_over = RwSignal::new(false);
    let send = move |files: Option<FileList>| {
        let files: Vec<File> = files
            .iter()
            .flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)))
            .collect();
        let first = uploads.with_untracked(Vec::len);
        uploads.write().extend(files.iter().map(|file| (file.name(), None)));
        // One after the other, so that the traces keep the files' order.
        spawn_local(async move {
            for (file, place) in files.iter().zip(first..) {
                let outcome = upload(file).await;
                uploads.try_update(|uploads| uploads[place].1 = Some(outcome));
            }
        });
    };
    let hover = move |event: DragEvent| {
        event.prevent_default();
        is_over.set(true);
    };
    let dropped = move |event: DragEvent| {
        event.prevent_default();
        is_over.set(false);
        send(event.data_transfer().and_then(|transfer| transfer.files()));
    };
    let chosen = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        send(input.files());
        // Otherwise the same file could not be chosen again once it is mended.
        input.set_value("");
    };
    view! {
        <label
            class="upload-zone"
            class:over=move || is_over.get()
            on:dragover=hover
            on:dragleave=move |_| is_over.set(false)
            on:drop=dropped
        >
            <input class="unseen" type="file" multiple on:change=chosen />
            <span>"Drop trace files here, or " <span class="upload-choose">"choose files"</span></span>
            <span class="muted">"JSON, JSONL, CSV, TSV, Parquet, Inspect logs or gzip, up to 1 GB each"</span>
        </label>
        <div class="upload-reports" role="status">
            {move || uploads.read().iter().rev().map(|(name, outcome)| row(name, outcome)).collect_view()}
        </div>
    }
    .into_any()
}

async fn upload(file: &File) -> Result<ImportReport, String> {
    // The server would refuse it before it is sent, which a browser reports as a network fault.
    if file.size() > emend_domain::limits::UPLOAD_BYTES as f64 {
        return Err("It is larger than the limit of 1 GB. Split it, or use emend import.".into());
    }
    let path = format!("/api/v1/traces?name={}", client::encode(&file.name()));
    client::upload(&path, file).await.map_err(|error| error.to_string())
}

fn row(name: &str, outcome: &Outcome) -> AnyView {
    let (badges, details) = match outcome {
        None => (vec![badge("", "Importing…")], Vec::new()),
        Some(Err(cause)) => {
            (vec![badge("bad", "Refused")], vec![lines("notice bad", cause.clone())])
        }
        Some(Ok(report)) => (totals(report), remarks(report)),
    };
    view! {
        <div class="upload-report">
            <div class="row"><bdi class="upload-name">{name.to_owned()}</bdi>{badges}</div>
            {details}
        </div>
    }
    .into_any()
}

fn totals(report: &ImportReport) -> Vec<AnyView> {
    let totals = [
        (report.added, "added", "good"),
        (report.replaced, "replaced", "warn"),
        (report.unchanged, "unchanged", ""),
        (report.refused, "refused", "bad"),
    ];
    (totals.into_iter().filter(|(number, word, _)| *number > 0 || *word != "replaced"))
        .map(|(number, word, tone)| {
            badge(if number > 0 { tone } else { "" }, &format!("{number} {word}"))
        })
        .collect()
}

fn remarks(report: &ImportReport) -> Vec<AnyView> {
    let problems =
        (!report.problems.is_empty()).then(|| lines("notice bad", report.problems.join("\n")));
    let notes = (!report.notes.is_empty()).then(|| {
        let (title, notes) =
            (count(report.notes.len(), "note"), lines("notice", report.notes.join("\n")));
        view! { <details><summary>{title}</summary>{notes}</details> }.into_any()
    });
    problems.into_iter().chain(notes).collect()
}

fn lines(class: &'static str, text: String) -> AnyView {
    view! { <pre class=class tabindex="0">{text}</pre> }.into_any()
}
