//! The format and the filters: as controls, and as a query string.

use emend_domain::api::export::Format;
use leptos::prelude::*;

use crate::Page;
use crate::client;
use crate::ui::Query;

const FILTERS: [&str; 7] =
    ["annotator", "since", "until", "approved", "dedupe", "validation", "seed"];

/// The server checks the values, so they stay text here.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub format: Format,
    filters: Query,
}

impl Choice {
    pub fn everything(format: Format) -> Choice {
        Choice { format, filters: Query::default() }
    }

    pub fn from_address() -> Choice {
        let format = client::query("format").and_then(|name| Format::named(&name));
        Choice { format: format.unwrap_or_default(), filters: Query::in_browser(&FILTERS) }
    }

    pub fn page_path(&self) -> String {
        let pairs = [("format", self.format.name())].into_iter().chain(self.filters.pairs());
        Query::from_iter(pairs).on(Page::Export.path())
    }

    pub fn overview_path(&self) -> String {
        self.filters.on(&format!("/api/v1/exports/{}", self.format.name()))
    }

    pub fn file_url(&self, file: &str) -> String {
        client::url(&self.filters.on(&format!("/admin/export/{}/{file}", self.format.name())))
    }
}

pub fn form(choice: RwSignal<Choice>, annotators: RwSignal<Vec<String>>) -> AnyView {
    let format = move |format: Format| {
        let (title, about) = match format {
            Format::Trl => ("TRL", "For SFTTrainer and DPOTrainer"),
            Format::OpenAi => ("OpenAI", "Supervised and preference files"),
            Format::LlamaFactory => ("LLaMA-Factory", "ShareGPT, with dataset_info.json"),
            Format::TrajectoryCorrection => ("Audit trail", "Whole traces, edits and labels"),
        };
        view! {
            <label class="export-format">
                <input type="radio" name="format" prop:checked=move || choice.read().format == format
                    on:change=move |_| choice.write().format = format />
                <strong>{title}</strong> <span class="label">{about}</span>
            </label>
        }
    };
    let formats = [Format::Trl, Format::OpenAi, Format::LlamaFactory, Format::TrajectoryCorrection];
    let people = move || {
        let mut names = annotators.get();
        // A name from a link must be there to untick, whether or not it has any work.
        for (key, name) in choice.read_untracked().filters.pairs() {
            if key == "annotator" && !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
        names.into_iter().map(|name| tick(choice, "annotator", name.clone(), name)).collect_view()
    };
    view! {
        <section class="card export-form">
            <fieldset class="export-formats"><legend class="eyebrow">"Format"</legend> {formats.map(format).collect_view()}</fieldset>
            <fieldset class="row">
                <legend class="eyebrow">"Submitted (UTC)"</legend>
                {input(choice, "since", "Since", "date", "")}
                {input(choice, "until", "Until", "date", "")}
            </fieldset>
            <fieldset class="row">
                <legend class="eyebrow">"Split by trace"</legend>
                {input(choice, "validation", "Validation", "text", "e.g. 0.1")}
                {input(choice, "seed", "Seed", "text", "0")}
            </fieldset>
            <fieldset class="row">
                <legend class="eyebrow">"Keep"</legend>
                {tick(choice, "approved", "true".into(), "Approved only".into())}
                {tick(choice, "dedupe", "true".into(), "Dedupe identical rows".into())}
            </fieldset>
            <fieldset class="row export-people">
                <legend class="eyebrow">"Annotator (all, if none is ticked)"</legend>
                {people}
            </fieldset>
        </section>
    }
    .into_any()
}

fn tick(choice: RwSignal<Choice>, key: &'static str, value: String, label: String) -> AnyView {
    let checked = choice.read_untracked().filters.pairs().any(|pair| pair == (key, &value));
    let toggle = move |event| {
        let (filters, own) = (&mut choice.write().filters, (key, value.as_str()));
        let others = filters.pairs().filter(|pair| *pair != own);
        *filters = others.chain(event_target_checked(&event).then_some(own)).collect();
    };
    view! { <label><input type="checkbox" prop:checked=checked on:change=toggle /> " " <bdi>{label}</bdi></label> }
        .into_any()
}

fn input(
    choice: RwSignal<Choice>,
    key: &'static str,
    label: &'static str,
    kind: &'static str,
    example: &'static str,
) -> AnyView {
    let value = choice.read_untracked().filters.get(key).to_owned();
    let set = move |event| {
        let filters = &mut choice.write().filters;
        *filters = filters.with(key, event_target_value(&event).trim());
    };
    view! { <label>{label} " " <input type=kind size="4" placeholder=example prop:value=value on:change=set /></label> }
        .into_any()
}
