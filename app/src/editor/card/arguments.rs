//! A JSON object edited argument by argument, with text as plain text.

use emend_diff::keep_line_ends;
use emend_domain::Json;
use leptos::prelude::*;

use super::textarea::textarea;
use crate::editor::lists::keyed;
use crate::editor::state::FieldState;
use crate::editor::widgets::{button, group, input, live};

/// An object that is longer than this, or needs any escape, opens argument by argument.
const ONE_LINE: usize = 160;

#[derive(Clone)]
struct Argument {
    key: usize,
    name: String,
    text: String,
    /// Whether `text` is a string's content. Otherwise it is JSON as typed.
    is_text: bool,
    /// The string that it started as, whose line ends it keeps.
    first: String,
}

#[derive(Clone, Copy)]
pub struct Arguments {
    state: FieldState,
    by_argument: RwSignal<bool>,
}

/// The tool that the arguments are for, where a call provides one.
#[derive(Clone, Copy)]
pub struct ChosenTool(pub Signal<String>);

impl Arguments {
    pub fn new(state: FieldState) -> Arguments {
        let text = state.text();
        let is_call = state.field.read_value().call().is_some();
        let roomy = Json::parse(&text).is_ok_and(|value| {
            value.as_object().is_some()
                && (text.contains('\\') || text.len() > ONE_LINE || state.is_new && is_call)
        });
        Arguments { state, by_argument: RwSignal::new(roomy) }
    }

    pub fn switch(self) -> AnyView {
        let state = self.state;
        let unparsed = move || match &*state.json.read() {
            Some(json) => !json.as_ref().is_ok_and(|value| value.as_object().is_some()),
            None => {
                state.original.read_value().as_ref().is_none_or(|value| value.as_object().is_none())
            }
        };
        let toggle = move |_| {
            self.by_argument.update(|by_argument| *by_argument = !*by_argument);
            state.version.update(|version| *version += 1);
        };
        view! {
            <button class="link" disabled=move || !self.by_argument.get() && unparsed() on:click=toggle>
                {move || if self.by_argument.get() { "Raw JSON" } else { "By argument" }}
            </button>
        }
        .into_any()
    }

    /// `None` while it is edited as raw JSON.
    pub fn fields(self) -> Option<AnyView> {
        let state = self.state;
        let value = Json::parse(&state.text()).ok().filter(|_| self.by_argument.get_untracked());
        let Some(Json::Object(object)) = value else {
            self.by_argument.set(false);
            return None;
        };
        let arguments = object.0.into_iter().zip(0..).map(|((name, value), key)| match value {
            Json::String(text) => Argument { key, name, first: text.clone(), text, is_text: true },
            other => Argument {
                key,
                name,
                text: if other.holds_lines() || other.spaced().len() > ONE_LINE {
                    format!("{other:#}")
                } else {
                    other.spaced()
                },
                is_text: false,
                first: String::new(),
            },
        });
        let list = List {
            state,
            arguments: RwSignal::new(arguments.collect()),
            next_key: StoredValue::new(usize::MAX),
        };
        let keys = Memo::new(move |_| {
            list.arguments.read().iter().map(|argument| argument.key).collect::<Vec<_>>()
        });
        Some(group(
            "arguments",
            vec![keyed(keys.into(), move |key| list.row(key)), list.additions()],
        ))
    }
}

#[derive(Clone, Copy)]
struct List {
    state: FieldState,
    arguments: RwSignal<Vec<Argument>>,
    next_key: StoredValue<usize>,
}

impl List {
    fn change(self, change: impl FnOnce(&mut Vec<Argument>)) {
        self.arguments.update(change);
        let member = |argument: &Argument| {
            let value = match argument.is_text {
                true => Json::from(keep_line_ends(&argument.first, &argument.text).into_owned())
                    .to_string(),
                false => argument.text.clone(),
            };
            format!("{}: {value}", Json::from(argument.name.as_str()))
        };
        let is_begun =
            |argument: &&Argument| !(argument.name.is_empty() && argument.text.is_empty());
        let members: Vec<_> =
            self.arguments.read_untracked().iter().filter(is_begun).map(member).collect();
        self.state.typed(format!("{{{}}}", members.join(", ")));
    }

    fn change_one(self, key: usize, change: impl FnOnce(&mut Argument)) {
        self.change(|arguments| {
            arguments.iter_mut().find(|argument| argument.key == key).map_or((), change)
        });
    }

    fn row(self, key: usize) -> AnyView {
        let find = move || {
            self.arguments.with(|arguments| {
                arguments
                    .iter()
                    .find(|argument| argument.key == key)
                    .map(|argument| argument.is_text)
            })
        };
        let Some(Argument { name, text, .. }) =
            self.arguments.read_untracked().iter().find(|argument| argument.key == key).cloned()
        else {
            return ().into_any();
        };
        let (step, what) = (
            self.state.editor.step_name(self.state.step),
            if name.is_empty() { "new argument" } else { &name },
        );
        let class =
            if text.contains('\n') || text.len() > 40 { "argument long" } else { "argument" };
        let value = textarea(
            format!("Corrected {what} for {step}"),
            true,
            text,
            Box::new(move |text| self.change_one(key, |argument| argument.text = text)),
        );
        let controls = vec![
            input("code name", format!("Name of {what} in {step}"), "name", &name, move |name| {
                self.change_one(key, |argument| argument.name = name)
            }),
            group("value", vec![value]),
            button("JSON")
                .class("small")
                .tooltip("Read the value as JSON (a number, a list…) and not as text")
                .name(format!("JSON value for {what} in {step}"))
                .pressed(move || find() == Some(false))
                .on(move || self.change_one(key, |argument| argument.is_text = !argument.is_text)),
            button("×").class("small").name(format!("Remove {what} from {step}")).on(move || {
                self.change(|arguments| arguments.retain(|argument| argument.key != key));
                self.state.editor.focus_step(self.state.step);
            }),
        ];
        group(class, controls)
    }

    /// A button for each argument that the tool takes and the call lacks, and one for any other.
    fn additions(self) -> AnyView {
        let (editor, tool) = (self.state.editor, use_context::<ChosenTool>());
        let missing = Memo::new(move |_| {
            let (trace, given) = (editor.trace(), self.arguments.read());
            let schema = tool.and_then(|tool| {
                trace.tool(&tool.0.read())?.parameters()?["properties"].as_object()
            });
            let takes_text =
                |schema: &Json| schema["type"].as_str().is_none_or(|kind| kind == "string");
            let declared = schema.into_iter().flat_map(|properties| properties.iter());
            declared
                .filter(|(name, _)| given.iter().all(|argument| argument.name != *name))
                .map(|(name, schema)| (name.to_owned(), takes_text(schema)))
                .collect::<Vec<_>>()
        });
        let add = move |(name, is_text): (String, bool)| {
            button(format!("+ {}", if name.is_empty() { "argument" } else { &name }))
                .class("small")
                .on(move || {
                    self.next_key.update_value(|key| *key -= 1);
                    let key = self.next_key.get_value();
                    self.change(|arguments| {
                        arguments.push(Argument {
                            key,
                            name: name.clone(),
                            text: String::new(),
                            is_text,
                            first: String::new(),
                        })
                    });
                    editor.focus_inside(
                        self.state.step,
                        if name.is_empty() {
                            ".argument input:placeholder-shown"
                        } else {
                            ".argument textarea:placeholder-shown"
                        },
                    );
                })
        };
        live(move || {
            group(
                "row",
                missing.get().into_iter().chain([(String::new(), true)]).map(add).collect(),
            )
        })
    }
}
