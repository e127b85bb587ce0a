//! The one model that every format is read into.

mod field;
mod step;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use field::{CallPart, Field, Role};
pub use step::{CALLS, Call, INPUTS, Step};

use crate::{Json, Object};

/// What an agent was asked and what it did. Never changed once someone has been handed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trace {
    pub id: String,
    /// The format it was read from, such as `openai-chat`.
    pub format: String,
    pub task: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub tools: Vec<Tool>,
    /// The agent's turns, without the final answer.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Value>))]
    pub steps: Vec<Step>,
    /// What was said to the agent besides the system prompt and the task, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub user_turns: Vec<Turn>,
    /// The reasoning that came with the final answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub final_thought: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Value>))]
    pub final_answer: Option<Json>,
    #[serde(skip_serializing_if = "Keys::are_usual")]
    pub keys: Keys,
    /// Whatever else the source held.
    #[serde(skip_serializing_if = "Object::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Object,
    /// Whether the steps were put together from parts, so that the source numbers them otherwise.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "openapi", schema(ignore))]
    pub is_folded: bool,
}

/// A message to the agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Turn {
    /// The index of the step that it comes before; the number of steps if it follows them all.
    pub before_step: usize,
    /// `user` or `system`; `tool` for a result that belongs to no call.
    pub role: String,
    pub text: String,
    /// Marks the task's own place, for a task that has attachments or that something precedes.
    /// Without such a turn, the task opens the conversation.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_task: bool,
    /// Parts that are not text, each `{"kind": "image", "url": …}` and whatever else it held.
    /// Inline bytes are a `data:` URL. Steps and calls hold theirs under the same name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub attachments: Vec<Json>,
}

/// A tool definition: `name`, `description`, `parameters` (a JSON Schema) and whatever else it held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tool(pub Json);

impl Tool {
    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    pub fn parameters(&self) -> Option<&Json> {
        self.0.get("parameters").filter(|schema| schema.as_object().is_some())
    }
}

/// What this trace calls the fields that emend gives a meaning to. A flat trace keeps its own names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Keys {
    pub thought: String,
    /// An action written as text, where there is no structured call.
    pub action: String,
    /// What came back from that action.
    pub result: String,
    pub final_answer: String,
}

/// The field of a step that holds what the agent said to the user.
pub const TEXT: &str = "text";

impl Default for Keys {
    fn default() -> Self {
        Keys {
            thought: "thought".into(),
            action: "action".into(),
            result: "observation".into(),
            final_answer: "final_answer".into(),
        }
    }
}

impl Keys {
    fn are_usual(&self) -> bool {
        *self == Keys::default()
    }
}

impl Trace {
    /// The field that an edit of the final answer names.
    pub fn answer_field(&self) -> Field {
        Field::key(&self.keys.final_answer)
    }

    /// The final answer and its thought as one more step, so that it is edited like the others.
    pub fn ending(&self) -> Step {
        let fields = [
            (&self.keys.thought, &self.final_thought),
            (&self.keys.final_answer, &self.final_answer),
        ];
        Step(
            fields
                .into_iter()
                .filter_map(|(key, value)| Some((key, value.clone()?)))
                .collect::<Object>()
                .into(),
        )
    }

    /// A field's value before any edit: of a step, an inserted step or, with `None`, the ending.
    pub fn original(&self, step: Option<usize>, field: &Field) -> Option<Cow<'_, Json>> {
        match (step.map(|step| self.steps.get(step)), field) {
            (Some(Some(step)), _) => step.get(field, &self.keys).map(Cow::Borrowed),
            (Some(None), _) => self.blank_step().get(field, &self.keys).cloned().map(Cow::Owned),
            (None, Field::Key(key)) if *key == self.keys.final_answer => {
                self.final_answer.as_ref().map(Cow::Borrowed)
            }
            (None, Field::Key(key)) if *key == self.keys.thought => {
                self.final_thought.as_ref().map(Cow::Borrowed)
            }
            (None, _) => None,
        }
    }

    /// Structured calls and actions written as text.
    pub fn call_count(&self) -> usize {
        self.steps.iter().map(|step| step.acts(&self.keys).len()).sum()
    }

    /// A trace that records no results has nothing to go stale.
    pub fn records_results(&self) -> bool {
        self.steps.iter().any(|step| {
            step.acts(&self.keys)
                .iter()
                .any(|act| step.get(&act.result(&self.keys), &self.keys).is_some())
        })
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name() == name)
    }

    /// An empty step, shaped like the steps that act in this trace.
    pub fn blank_step(&self) -> Step {
        let keys = &self.keys;
        let model = self.steps.iter().find(|step| !step.acts(keys).is_empty());
        if model.is_some_and(|step| step.0.as_str().is_some()) {
            return Step("".into());
        }
        let action = model
            .filter(|step| step.calls().is_empty())
            .and_then(|step| step.get(&Field::key(&keys.action), keys));
        let member = match action {
            Some(Json::Object(_)) => (keys.action.as_str(), Object::default().into()),
            Some(_) => (keys.action.as_str(), "".into()),
            None if model.is_none() && self.tools.is_empty() => (keys.action.as_str(), "".into()),
            None => (CALLS, vec![Call::blank()].into()),
        };
        Step(Object::from([member]).into())
    }
}
