//! A structured call: its tool, its arguments, and how they stand to the tool's schema.

use emend_domain::correction::{Action, Place};
use emend_domain::jobs::{CallCheck, Job};
use emend_domain::trace::{CALLS, CallPart};
use emend_domain::{Call, Field, Json, Object, Tool};
use leptos::prelude::*;

use super::arguments::ChosenTool;
use super::context::{attachments, folded};
use super::field::{field, reason};
use super::result::result;
use crate::editor::latest::Latest;
use crate::editor::lists::afresh;
use crate::editor::state::{Editor, FieldState, editing};
use crate::editor::widgets::{button, group, input, live, nothing, select, span, when};
use crate::editor::worker;

pub fn call(editor: Editor, place: Memo<Place>, index: usize) -> AnyView {
    let Place { index: step, inserted, first_calls, .. } = place.get_untracked();
    let is_new = inserted || index >= first_calls;
    let removed = Memo::new(move |_| place.read().removed_calls.contains(&index));
    let gone = move || {
        let trace = editor.trace();
        let name = trace
            .steps
            .get(step)
            .map(|step| Call(&step.0[CALLS][index]))
            .filter(|_| !is_new)
            .map_or("new call".into(), |call| {
                format!("{} {}", call.name(), call.arguments().text())
            });
        view! {
            <div class="row gone">
                <del class="code one-line">{name}</del>
                {span("label push", "removed")}
                {button("Restore call").on(move || editor.act(Some(step), Action::RestoreCall(index)))}
            </div>
        }
        .into_any()
    };
    let children = vec![
        when(move || removed.get(), gone),
        when(move || !removed.get(), move || present(editor, place, index, is_new)),
    ];
    view! { <section class="call">{children}</section> }.into_any()
}

fn present(editor: Editor, place: Memo<Place>, index: usize, is_new: bool) -> AnyView {
    let (step, trace) = (place.read_untracked().index, editor.trace());
    let recorded = Call(trace.steps.get(step).map_or(&Json::Null, |step| &step.0[CALLS][index]));
    let rest = vec![
        result(editor, step, Field::Call(index, CallPart::Result)),
        attachments(recorded.0["attachments"].items()),
    ];
    let flags =
        live(move || verdicts(editor.flags.read().get(&(step, index)).map_or(&[], Vec::as_slice)));
    if !editor.allows(Some(step), &Field::Call(index, CallPart::Arguments)) {
        return vec![
            folded(editor, recorded.name(), recorded.arguments().readable().into_owned(), true, 6),
            flags,
            rest.into_any(),
        ]
        .into_any();
    }

    let [name, arguments] = [CallPart::Name, CallPart::Arguments]
        .map(|part| FieldState::new(editor, Some(step), Field::Call(index, part), is_new));
    let tool = RwSignal::new(name.text());
    provide_context(ChosenTool(tool.into()));
    let is_edited = Memo::new(move |_| name.edited.get() || arguments.edited.get());
    let renamed = live(move || {
        match name.edited.get() && !is_new {
        true => view! { <span class="code"><del>{name.original_text()}</del> <ins>{tool.get()}</ins></span> }.into_any(),
        false => nothing(),
    }
    });
    let remove = when(
        move || editing().allow_step_changes && (place.read().calls() > 1 || is_new),
        move || {
            let label = format!("Remove call {} from {}", index + 1, editor.step_name(Some(step)));
            button("Remove call")
                .class("link push")
                .name(label)
                .on(move || editor.act(Some(step), Action::RemoveCall(index)))
        },
    );
    vec![
        group(
            "row tool",
            vec![
                span("label", "Tool"),
                afresh(name.version.into(), move || chooser(name, arguments, tool)),
                renamed,
                remove,
            ],
        ),
        field(
            arguments,
            Some([flags, when(move || is_edited.get(), move || checked(arguments, tool))]),
        ),
        when(move || is_edited.get() && !is_new, move || reason(arguments)),
        rest.into_any(),
    ]
    .into_any()
}

/// The trace's own tools, or a line of text where it lists none.
fn chooser(name: FieldState, arguments: FieldState, tool: RwSignal<String>) -> AnyView {
    let (trace, label, chosen) =
        (name.editor.trace(), format!("Corrected tool {}", name.name()), tool.get_untracked());
    let choose = move |choice: String| {
        name.typed(choice.clone());
        if name.is_new {
            start_arguments(arguments, &tool.get_untracked(), &choice);
        }
        tool.set(choice);
    };
    if trace.tools.is_empty() {
        return input("code", label, "name of the tool", &chosen, choose);
    }
    let mut names: Vec<String> = trace.tools.iter().map(|tool| tool.name().into()).collect();
    for unlisted in [name.original_text(), chosen.clone()] {
        if !names.contains(&unlisted) {
            names.insert(0, unlisted);
        }
    }
    let option =
        |name: String| (name.clone(), if name.is_empty() { "Choose a tool".into() } else { name });
    select(label, names.into_iter().map(option).collect(), &chosen, choose)
}

/// Gives a new call its tool's required arguments, unless something has been typed into them.
fn start_arguments(arguments: FieldState, old_tool: &str, new_tool: &str) {
    let trace = arguments.editor.trace();
    let blank = |tool: &str| {
        let schema = trace.tool(tool).and_then(Tool::parameters).unwrap_or(&Json::Null);
        let empty = |name: &str| match schema["properties"][name]["type"].as_str() {
            Some("integer" | "number") => 0.into(),
            Some("boolean") => false.into(),
            Some("array") => Vec::new().into(),
            Some("object") => Object::default().into(),
            _ => "".into(),
        };
        Json::from(
            schema["required"]
                .items()
                .iter()
                .filter_map(Json::as_str)
                .map(|name| (name, empty(name)))
                .collect::<Object>(),
        )
        .spaced()
    };
    if arguments.text() == blank(old_tool) && blank(old_tool) != blank(new_tool) {
        arguments.replace(blank(new_tool));
    }
}

/// The worker's word on the call as it is typed.
fn checked(arguments: FieldState, tool: RwSignal<String>) -> AnyView {
    let (check, checking) = (RwSignal::new(CallCheck::Unchecked), Latest::default());
    Effect::new(move || {
        let (trace, name) = (arguments.editor.trace(), tool.get());
        let value = arguments
            .json
            .get()
            .map_or_else(|| arguments.original.get_value(), Result::ok)
            .unwrap_or_default();
        if trace.tools.is_empty() {
            return;
        }
        checking.run(async move {
            // The other tools matter only for their names.
            let brief = |tool: &Tool| {
                if tool.name() == name {
                    tool.clone()
                } else {
                    Tool(Object::from([("name", tool.name().into())]).into())
                }
            };
            let job = Job::Check {
                tools: trace.tools.iter().map(brief).collect(),
                calls: vec![Call::written(&name, value)],
            };
            check.try_set(
                worker::ask::<Vec<CallCheck>>(&job)
                    .await
                    .and_then(|mut checks| checks.pop())
                    .unwrap_or_default(),
            );
        });
    });
    live(move || match &*check.read() {
        CallCheck::Unchecked => nothing(),
        CallCheck::Matches => {
            span("verdict good", format!("✓ Matches the schema of {}", tool.get_untracked()))
        }
        CallCheck::Mismatch(causes) => verdicts(causes),
    })
}

fn verdicts(causes: &[String]) -> AnyView {
    causes
        .iter()
        .map(|cause| span("verdict bad", format!("✕ {cause}")))
        .collect::<Vec<_>>()
        .into_any()
}
