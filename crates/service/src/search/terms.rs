//! Cuts a trace, or what someone searches for, into the terms of the index.

use emend_domain::{Json, Trace};
use foldhash::{HashSet, HashSetExt};

/// These bound the time for which indexing one trace holds up saves.
const TERMS_PER_TRACE: usize = 50_000;
const TERM_BYTES: usize = 64;

/// The trace's distinct terms, separated by spaces.
pub fn of_trace(trace: &Trace) -> String {
    let mut texts = vec![trace.id.as_str(), &trace.task];
    for part in trace.final_answer.iter().chain(&trace.final_thought) {
        gather(part, false, &mut texts);
    }
    texts.extend(trace.user_turns.iter().map(|turn| turn.text.as_str()));
    trace.steps.iter().for_each(|step| gather(&step.0, false, &mut texts));
    texts.extend(trace.system.as_deref());
    trace.metadata.iter().for_each(|(_, value)| gather(value, false, &mut texts));

    let mut terms = HashSet::with_capacity(512);
    for run in texts.into_iter().flat_map(runs) {
        if terms.len() >= TERMS_PER_TRACE {
            break;
        }
        if run.starts_with(is_paired) {
            let all = windows(run, 1).chain(windows(run, 2));
            terms.extend(all.take(2 * TERMS_PER_TRACE));
        } else {
            terms.insert(shortened(run));
            // `search` finds `web_search`.
            terms.extend(run.split('_').filter(|part| part.len() < run.len()).map(shortened));
        }
    }
    terms.into_iter().collect::<Vec<_>>().join(" ")
}

/// An FTS5 query for traces that hold every term of `text`; with no terms it finds none. Terms
/// hold no quotation marks, so quoting them leaves nothing to be read as an operator.
pub fn query(text: &str) -> String {
    let mut terms = Vec::new();
    for run in runs(text) {
        match run.starts_with(is_paired) && run.chars().nth(1).is_some() {
            true => terms.extend(windows(run, 2)),
            false => terms.push(shortened(run)),
        }
    }
    terms.sort_unstable();
    terms.dedup();
    format!("\"{}\"", terms.join("\" \""))
}

/// Keys count only inside arguments, where the agent wrote them.
fn gather<'a>(json: &'a Json, with_keys: bool, texts: &mut Vec<&'a str>) {
    match json {
        Json::String(text) => texts.push(text),
        Json::Number(digits) => texts.push(digits),
        Json::Array(items) => items.iter().for_each(|item| gather(item, with_keys, texts)),
        Json::Object(object) => {
            for (key, value) in object.iter().filter(|(key, _)| *key != "attachments") {
                texts.extend(with_keys.then_some(key));
                gather(value, with_keys || key == "arguments" || key == "action", texts);
            }
        }
        Json::Null | Json::Bool(_) => {}
    }
}

fn is_in_term(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36F}').contains(&c)
}

/// From Thai to Khmer, and Chinese, Japanese and Korean: spaces do not mark off words there, so
/// text is found by its pairs of characters.
fn is_paired(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{17FF}' | '\u{2E80}'..)
}

/// Words, and stretches of text that is found by pairs.
fn runs(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = &rest[rest.find(|c: char| c.is_alphanumeric() || c == '_')?..];
        let paired = rest.starts_with(is_paired);
        let end = rest.find(|c| !is_in_term(c) || is_paired(c) != paired);
        let run;
        (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(run)
    })
}

fn windows(run: &str, chars: usize) -> impl Iterator<Item = &str> {
    let bounds = || run.char_indices().map(|(at, _)| at).chain([run.len()]);
    bounds().zip(bounds().skip(chars)).map(|(start, end)| &run[start..end])
}

fn shortened(term: &str) -> &str {
    &term[..term.floor_char_boundary(TERM_BYTES)]
}
