//! What a person should be told about a trace that loads.

use emend_domain::Trace;

use super::events::{self, SKIPPED, Skipped};

const TYPES_LISTED: usize = 10;

/// The rest of a sentence about the trace. `strays` are lines of its file that no reader took.
pub fn of(trace: &Trace, strays: Skipped) -> Option<String> {
    let doubts = [unread_steps(trace), unknown_role(trace), unknown_lines(trace, strays)];
    doubts.into_iter().flatten().reduce(|first, second| format!("{first}; it also {second}"))
}

fn unread_steps(trace: &Trace) -> Option<String> {
    let key = &trace.keys.action;
    trace.has_unread_steps().then(|| {
        format!(
            "has no step with `{key}`, so it gives no training rows; `step_text_key` names the key"
        )
    })
}

/// A reader keeps the role of a message only if it does not know it.
fn unknown_role(trace: &Trace) -> Option<String> {
    let turns = trace.metadata.get("turns")?.items();
    let role = turns.iter().find_map(|turn| turn["role"].as_str().or(turn["from"].as_str()))?;
    Some(format!("has a message with the unknown role `{role:.50}`, which is read as the user's"))
}

fn unknown_lines(trace: &Trace, Skipped(mut counts): Skipped) -> Option<String> {
    let known = events::bookkeeping(&trace.format)?;
    let skipped = trace.metadata.get(SKIPPED).and_then(|counts| counts.as_object());
    for (kind, count) in skipped.iter().flat_map(|counts| counts.iter()) {
        *counts.entry(kind.into()).or_default() += count.as_number().unwrap_or(0);
    }
    counts.retain(|kind, _| !known.contains(&kind.as_str()));
    let listed = counts.iter().take(TYPES_LISTED);
    let mut listed: Vec<_> = listed.map(|(kind, count)| format!("{count} `{kind:.50}`")).collect();
    if counts.len() > TYPES_LISTED {
        listed.push(format!("{} others", counts.values().skip(TYPES_LISTED).sum::<usize>()));
    }
    (!listed.is_empty()).then(|| {
        format!("leaves out lines of its log whose type emend does not read: {}", listed.join(", "))
    })
}
