//! The search box and the filters.

use leptos::prelude::*;

use super::go;
use crate::ui::{Query, humanize};

type Choices = &'static [(&'static str, &'static str)];

const STATUS: Choices = &[
    ("", "Any"),
    ("submitted", "Submitted"),
    ("edited", "Edited"),
    ("unedited", "Unedited"),
    ("draft", "Draft"),
    ("skipped", "Skipped"),
    ("unsubmitted", "Not submitted"),
];
const REVIEW: Choices = &[
    ("", "Any"),
    ("pending", "Awaiting review"),
    ("resubmitted", "Resubmitted"),
    ("approved", "Approved"),
    ("returned", "Sent back"),
    ("rejected", "Rejected"),
];
const OVERLAP: Choices = &[("", "Any"), ("any", "Two or more"), ("disputed", "Annotators differ")];
/// Set by the dashboard's links.
const CHIPS: [&str; 5] = ["field", "position", "error_type", "distance", "period"];

pub fn filters(address: RwSignal<Query>) -> AnyView {
    let set = move |key, value: &str, push| {
        let to = address.read_untracked().with(key, value).with("page", "");
        go(address, to, push);
    };
    let text = move |key: &'static str, label: &'static str, placeholder: &'static str| {
        // Writing the value while someone types would end an IME composition.
        let node = NodeRef::<leptos::html::Input>::new();
        Effect::new(move || {
            let value = address.read().get(key).to_owned();
            if let Some(input) = node.get().filter(|input| input.value() != value) {
                input.set_value(&value);
            }
        });
        // The first character makes an entry in the history, and the others amend it.
        let typed = move |event| {
            let first = address.read_untracked().get(key).is_empty();
            set(key, &event_target_value(&event), first);
        };
        view! {
            <label>
                <span class="label">{label}</span>
                <input node_ref=node type="search" dir="auto" maxlength="500" placeholder=placeholder on:input=typed />
            </label>
        }
    };
    let select = move |key: &'static str, choices: Choices| {
        let option = move |&(value, label): &(&'static str, &'static str)| {
            view! { <option value=value prop:selected=move || address.read().get(key) == value>{label}</option> }
        };
        view! {
            <label>
                <span class="label">{humanize(key)}</span>
                <select on:change=move |event| set(key, &event_target_value(&event), true)>
                    {choices.iter().map(option).collect_view()}
                </select>
            </label>
        }
    };
    let chip = move |key: &'static str| {
        let value = move || address.read().get(key).to_owned();
        view! {
            <button class="list-chip" title="Remove this filter" hidden=move || value().is_empty() on:click=move |_| set(key, "", true)>
                {humanize(key)} ": " <bdi>{value}</bdi> " ×"
            </button>
        }
    };
    view! {
        <div class="card list-filters" role="search">
            {text("q", "Search", "Words in the task, steps or results")}
            {select("status", STATUS)} {select("review", REVIEW)} {select("overlap", OVERLAP)}
            {text("annotator", "Annotator", "Anyone")} {text("tool", "Corrected tool", "Any")}
            {CHIPS.into_iter().map(chip).collect_view()}
        </div>
    }
    .into_any()
}
