//! Tells from its start how a text is laid out: as JSON, as a table or as a log of lines.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use anstream::adapter::strip_str;

use super::budget::Budgeted;
use super::container::peek;
use super::pipeline::Pipeline;
use super::record::NOT_UTF8;
use super::{Options, header, json, table};
use crate::decode::{decoded, encoding_named};
use crate::readers::is_text_trace;

const HEAD_BYTES: u64 = 256 << 10;

pub fn read(bytes: impl Read, options: Options, pipeline: &mut Pipeline) -> io::Result<()> {
    let text = decoded(bytes, options.encoding.and_then(encoding_named));
    let (head, source) = peek(text, HEAD_BYTES)?;
    let start = String::from_utf8_lossy(&head);
    if start.chars().take(64).any(|c| c == '\0') {
        return Err(io::Error::other(
            "it is not text, or is UTF-16 with no byte-order mark; emend reads JSON, JSONL, CSV, TSV and text (also gzipped), Parquet and Inspect logs",
        ));
    }
    let is_json = |line: &str| {
        let after = |opener| line.strip_prefix(opener).map(str::trim_start);
        after('{').is_some()
            || after('[')
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', ']', '"']))
    };
    if start.trim().is_empty() || is_json(start.trim_start()) {
        return json::read(&head, source, pipeline);
    }
    let plain = without_colours(start.to_string());
    match header::find(&head, options.mapping) {
        Some(header) if header.is_familiar || header.has_tall_cells(plain.as_bytes()) => {
            table::read(&header, &head, source, pipeline)
        }
        _ if is_text_trace(&plain) => lines(source, pipeline),
        // JSON after a line that is not, such as a banner or the end of a line that was cut.
        _ if start.lines().any(is_json) => json::read(&head, source, pipeline),
        Some(header) => table::read(&header, &head, source, pipeline),
        None => Err(io::Error::other(
            "it is not JSON, a table with a header, or text with Thought and Action lines",
        )),
    }
}

/// LangChain writes a terminal's colour codes even when its output goes to a file.
fn without_colours(text: String) -> String {
    if text.contains('\x1b') { strip_str(&text).to_string() } else { text }
}

fn lines(source: impl Read, pipeline: &mut Pipeline) -> io::Result<()> {
    let (spent, failure) = (Cell::new(0), Cell::new(None));
    let lines = BufReader::new(Budgeted { source, spent: &spent }).lines().zip(1..);
    let lines = lines.map_while(|(line, number)| {
        let explain = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidData => io::Error::other(format!("line {number}: {NOT_UTF8}")),
            _ => error,
        };
        line.map(without_colours).map_err(|error| failure.set(Some(explain(error)))).ok()
    });
    let (reader, mut stopped) = (pipeline.reader.clone(), None);
    // The trace that a failure cuts short is left out.
    pipeline.send_outcomes(reader.read_text(lines).take_while(|_| {
        spent.set(0);
        stopped = failure.take();
        stopped.is_none()
    }))?;
    stopped.or(failure.take()).map_or(Ok(()), Err)
}
