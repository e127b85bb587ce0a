//! Holds records and traces to the limits on their size.

use emend_domain::limits::{FIELD_BYTES, JSON_DEPTH, STEPS_PER_TRACE, TRACE_BYTES};
use emend_domain::trace::CALLS;
use emend_domain::{Json, Trace};

/// Keys and values in one record. Parsed, each takes some 50 to 120 bytes, however short its text.
const VALUES: usize = 4_000_000;
/// Items of the lists at the top of a record, which is where its steps or messages are.
const LIST_ITEMS: usize = 100 * STEPS_PER_TRACE;

pub fn too_large() -> String {
    format!("it is larger than the limit of {} MB a trace", TRACE_BYTES >> 20)
}

/// Tests the text of a record before it is parsed.
pub fn check_text(text: &[u8]) -> Result<(), String> {
    if text.len() > TRACE_BYTES { Err(too_large()) } else { check_values(text) }
}

/// Tests JSON or a Python literal before it is parsed.
pub fn check_values(text: &[u8]) -> Result<(), String> {
    match text.len() > VALUES && count_values(text, 0) > VALUES {
        true => Err(format!("it holds more than the limit of {VALUES} keys and values a trace")),
        false => Ok(()),
    }
}

/// Whether a reader may parse what a string holds. One with too many values stays text.
pub fn may_parse(text: &str) -> bool {
    check_values(text.as_bytes()).is_ok()
}

/// Whether each item of an object's lists has few enough values for a trace.
pub fn items_fit(object: &[u8]) -> bool {
    count_values(object, 2) <= VALUES
}

/// Spares the parsing of what has far too many steps.
pub fn check_list(items: usize) -> Result<(), String> {
    match items {
        ..=LIST_ITEMS => Ok(()),
        _ => Err(format!(
            "it holds a list of about {items} items; the limit is {STEPS_PER_TRACE} steps a trace"
        )),
    }
}

/// Counts the marks that come before a key or a value, outside strings. What stands within the
/// outermost `levels` is counted item by item, and the largest counts.
fn count_values(text: &[u8], levels: usize) -> usize {
    let (mut count, mut most, mut depth) = (0, 0, 0usize);
    let (mut quote, mut escaped) = (None, false);
    for &byte in text {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = true,
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            // The parser gives up here, and says why.
            b'[' | b'{' if depth > JSON_DEPTH => break,
            b'[' | b'{' | b'(' => (count, depth) = (count + 1, depth + 1),
            b']' | b'}' | b')' => depth = depth.saturating_sub(1),
            b',' if (1..=levels).contains(&depth) => (most, count) = (most.max(count), 0),
            b',' | b':' => count += 1,
            _ => {}
        }
    }
    most.max(count)
}

/// `bytes` is the length of the trace as JSON.
pub fn check_trace(trace: &Trace, bytes: usize) -> Result<(), String> {
    let steps = trace.steps.len();
    if steps > STEPS_PER_TRACE {
        Err(format!("it has {steps} steps; the limit is {STEPS_PER_TRACE} a trace"))
    } else if bytes > FIELD_BYTES
        && let Some(field) = oversized_field(trace)
    {
        Err(format!("{field} is larger than the limit of {} MB a field", FIELD_BYTES >> 20))
    } else if bytes > TRACE_BYTES {
        Err(too_large())
    } else {
        Ok(())
    }
}

fn oversized_field(trace: &Trace) -> Option<String> {
    let over = |value: &Json| match value {
        Json::String(text) => text.len() > FIELD_BYTES,
        other => other.to_string().len() > FIELD_BYTES,
    };
    let member = |object: &Json| {
        let mut members = object.as_object()?.iter();
        members.find(|(key, value)| *key != CALLS && over(value)).map(|(key, _)| format!("`{key}`"))
    };
    let in_steps = trace.steps.iter().zip(1..).find_map(|(step, number)| {
        let field = match &step.0 {
            Json::Object(_) => {
                member(&step.0).or_else(|| step.0[CALLS].items().iter().find_map(member))
            }
            bare => over(bare).then(|| format!("`{}`", trace.keys.action)),
        };
        Some(format!("{} of step {number}", field?))
    });
    let texts = [("the task", Some(&trace.task)), ("the system prompt", trace.system.as_ref())]
        .into_iter()
        .filter_map(|(name, text)| Some((name, text?.as_str())))
        .chain(trace.user_turns.iter().map(|turn| ("a user's turn", turn.text.as_str())))
        .chain(trace.metadata.iter().filter_map(|(key, value)| Some((key, value.as_str()?))));
    in_steps.or_else(|| member(&trace.ending().0)).or_else(|| {
        texts.filter(|(_, text)| text.len() > FIELD_BYTES).map(|(name, _)| name.into()).next()
    })
}
