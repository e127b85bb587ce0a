//! Tells the user how to map a record that is in no known format.

use crate::limits::check_values;
use emend_domain::Json;
use emend_domain::config::Mapping;

const MOST_KEYS: usize = 20;
const LONGEST_KEY: usize = 60;

pub fn explain(record: &Json, mapping: &Mapping) -> String {
    let Some(object) = record.as_object().filter(|object| !object.is_empty()) else {
        let found = match record {
            Json::Object(_) => "an empty object",
            Json::Array(_) => "a list that holds no records",
            Json::String(_) => "a string",
            _ => "a bare value",
        };
        return format!("no known format: found {found} where a trace should be");
    };
    if let Some(steps) = object.get(&mapping.steps_key).filter(|steps| !steps.is_null()) {
        let broken = steps.as_str().filter(|text| text.starts_with('['));
        if let Some(cause) = broken.and_then(|text| check_values(text.as_bytes()).err()) {
            return cause;
        }
        if let Some(error) = broken.and_then(|text| Json::parse_lenient(text).err()) {
            return format!("`{}` is not a list of steps: {error}", mapping.steps_key);
        }
    }
    let mut keys: Vec<_> = object.keys().take(MOST_KEYS).map(quote).collect();
    if object.0.len() > MOST_KEYS {
        keys.push("…".into());
    }

    let steps = object.iter().max_by_key(|(_, value)| value.items().len());
    let steps = steps.filter(|(_, value)| !value.items().is_empty());
    let id = named_like(record, &["id"]);
    let answer = named_like(record, &["answer", "final", "result", "response", "output"]);
    let task = named_like(record, &["task", "question", "prompt", "goal", "instruction", "query"])
        .filter(|task| Some(*task) != id)
        .or_else(|| longest_text(record, &[id, answer]));
    let action = steps.and_then(|(_, steps)| {
        named_like(&steps[0], &["act", "command", "cmd", "tool", "call"])
            .or_else(|| longest_text(&steps[0], &[]))
    });
    let line = |key: Option<&str>, otherwise: &str| key.map_or(otherwise.into(), quote);
    format!(
        "no known format; its keys are {}. To map them, put lines like these in the config:\n\
         item_properties:\n  id_key: {}\n  text_key: {}\n\
         annotation_schemes:\n  - annotation_type: trajectory_edit\n    name: corrected_trajectory\n    \
         steps_key: {}\n    step_text_key: {}\n    final_answer_key: {}",
        keys.join(", "),
        line(id, &mapping.id_key),
        line(task, "KEY_OF_THE_TASK"),
        line(steps.map(|(key, _)| key), "KEY_OF_THE_LIST_OF_STEPS"),
        line(action, &mapping.step_text_key),
        line(answer, &mapping.final_answer_key),
    )
}

/// The first key of a single value that has one of `words` at its start or end.
fn named_like<'a>(record: &'a Json, words: &[&str]) -> Option<&'a str> {
    let fits = |(key, value): &(&str, &Json)| {
        let key = key.to_lowercase();
        value.items().is_empty() && words.iter().any(|it| key.starts_with(it) || key.ends_with(it))
    };
    record.as_object()?.iter().find(fits).map(|(key, _)| key)
}

fn longest_text<'a>(record: &'a Json, taken: &[Option<&str>]) -> Option<&'a str> {
    let free = record.as_object()?.iter().filter(|(key, _)| !taken.contains(&Some(key)));
    let lengths = free.filter_map(|(key, value)| Some((value.as_str()?.len(), key)));
    lengths.max().map(|(_, key)| key)
}

/// A key as YAML would have it.
fn quote(key: &str) -> String {
    let key = &key[..key.floor_char_boundary(LONGEST_KEY)];
    let plain = key.starts_with(char::is_alphabetic)
        && key.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if plain { key.into() } else { Json::from(key).to_string() }
}
