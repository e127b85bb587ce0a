//! Undoes what a textarea does to a text by itself.

use std::borrow::Cow;

use crate::changes::changes;

/// `text` as a textarea holds it: every line end is a line feed.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

/// `typed` with the line ends of `original`, and its leading newline if that one was dropped.
/// A line that is new ends as the line before it does.
pub fn keep_line_ends<'a>(original: &str, typed: &'a str) -> Cow<'a, str> {
    if !original.contains('\n') && !original.contains('\r') {
        return typed.into();
    }
    let (plain, mut typed) = (as_typed(original), as_typed(typed));
    let leading = |text: &str| text.bytes().take_while(|&byte| byte == b'\n').count();
    if leading(&plain) == leading(&typed) + 1 && (!typed.is_empty() || plain == "\n") {
        typed.to_mut().insert(0, '\n');
    }
    if let Cow::Borrowed(_) = plain {
        return typed;
    }

    let ends = line_ends(original);
    if ends.iter().all(|end| *end == ends[0]) {
        return typed.replace('\n', ends[0]).into();
    }
    let [old, new] = [&*plain, &*typed].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let count = |text: &str| text.split_inclusive('\n').count();
    let mut sources = Vec::with_capacity(new.len());
    let (mut line, mut done) = (0, 0);
    for [removed, added] in changes(&old, &new, [0, 0]) {
        let first = line + count(&plain[done..removed.start]);
        sources.extend(line..first);
        done = removed.end;
        line = first + count(&plain[removed]);
        sources.extend(
            (first..).take(count(&typed[added])).map(|source| source.min(line.saturating_sub(1))),
        );
    }
    sources.extend(line..old.len());

    let mut kept = String::with_capacity(original.len());
    for (text, source) in new.iter().zip(sources) {
        let Some(text) = text.strip_suffix('\n') else {
            kept.push_str(text);
            continue;
        };
        let end = ends[source.min(ends.len() - 1)];
        // A lone CR and the LF of an empty line after it would read as one line end.
        let merges = text.is_empty() && end == "\n" && kept.ends_with('\r');
        kept.push_str(text);
        kept.push_str(if merges { "\r" } else { end });
    }
    kept.into()
}

fn line_ends(text: &str) -> Vec<&'static str> {
    let end = |(at, found): (usize, &str)| match found {
        "\r" if text[at..].starts_with("\r\n") => Some("\r\n"),
        "\r" => Some("\r"),
        _ => (!text[..at].ends_with('\r')).then_some("\n"),
    };
    text.match_indices(['\r', '\n']).filter_map(end).collect()
}
