//! Turns records into traces. Each family of formats has a folder, `blocks` holds what they
//! share, and `format` lists them.

mod blocks;
mod collector;
mod doubt;
mod events;
mod format;
mod messages;
mod rows;
mod spans;
mod steps;
mod text;
mod unknown;
mod wrappers;

use emend_domain::config::Mapping;
use emend_domain::{Json, Trace};

pub use blocks::message::{holds_parts, words_key};
pub use collector::{Collector, Gathered, Piece};
pub use rows::{RowKind, row_columns};
pub use text::react::{is_labelled, is_text_trace};
pub use wrappers::Rewrap;

use blocks::Fields;
use format::{FORMATS, Format};

/// The names that a config or the command line can force.
pub fn format_names() -> Vec<&'static str> {
    let mut names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[derive(Debug, thiserror::Error)]
#[error("unknown format `{0}`; the formats are {names}", names = format_names().join(", "))]
pub struct UnknownFormat(String);

/// A trace, or the reason why the record at `line` gave none.
#[derive(Debug)]
pub struct Outcome {
    pub line: usize,
    pub trace: Result<Trace, String>,
    /// What may have been misread or left out, as the rest of a sentence about the trace.
    pub doubt: Option<String>,
}

impl Outcome {
    pub fn new(line: usize, trace: Result<Trace, String>) -> Outcome {
        let doubt = trace.as_ref().ok().and_then(|trace| doubt::of(trace, Default::default()));
        Outcome { line, trace, doubt }
    }
}

/// What one record turned out to hold.
#[derive(Default)]
pub struct Reading {
    pub outcomes: Vec<Outcome>,
    /// For a [`Collector`].
    pub pieces: Vec<Piece>,
}

impl Reading {
    fn add(&mut self, line: usize, traces: format::Traces) {
        self.outcomes.extend(traces.into_iter().map(|trace| Outcome::new(line, trace)));
    }
}

/// Reads records one at a time, from any number of threads.
#[derive(Clone)]
pub struct Reader {
    mapping: Mapping,
    formats: Vec<&'static Format>,
    forced: bool,
}

impl Reader {
    /// `format` overrides what would be recognised from each record.
    pub fn new(mapping: &Mapping, format: Option<&str>) -> Result<Reader, UnknownFormat> {
        let formats: Vec<_> =
            FORMATS.iter().filter(|known| format.is_none_or(|name| name == known.name)).collect();
        match format {
            Some(name) if formats.is_empty() => Err(UnknownFormat(name.into())),
            _ => Ok(Reader { mapping: mapping.clone(), formats, forced: format.is_some() }),
        }
    }

    pub fn mapping(&self) -> &Mapping {
        &self.mapping
    }

    /// Reads a JSONL line, an item of a top-level array, a table row or a file's only value.
    pub fn read(&self, line: usize, record: Json) -> Reading {
        let mut reading = Reading::default();
        self.sort(line, record, &mut reading);
        reading
    }

    /// Reads a file that is neither JSON nor a table, line by line and without the line ends.
    /// Gives nothing at all if the text holds no trace.
    pub fn read_text(&self, lines: impl Iterator<Item = String>) -> impl Iterator<Item = Outcome> {
        text::react::read_log(lines).map(|(line, trace)| {
            Outcome::new(line, trace.and_then(|trace| self.label(trace, &text::react::FORMAT)))
        })
    }

    fn sort(&self, line: usize, mut record: Json, into: &mut Reading) {
        if spans::otlp::is_batch(&record) {
            return spans::otlp::spans(record).for_each(|span| self.sort(line, span, into));
        }
        match self.identify(&record) {
            Some((format, None)) => into.add(line, self.convert(format, record)),
            Some((format, Some(key))) => into.pieces.push(Piece::part(line, format, key, &record)),
            None if self.holds_records(&record) => {
                record.into_items().into_iter().for_each(|item| self.sort(line, item, into));
            }
            None if self.sort_wrapped(line, &mut record, into) => {}
            None => self.read_unknown(line, record, into),
        }
    }

    /// The record's format and, if it is only a piece of a trace, the key of that trace.
    fn identify(&self, record: &Json) -> Option<(&'static Format, Option<String>)> {
        let is_whole = record.has_any(&[&self.mapping.steps_key, "messages"]);
        self.formats.iter().copied().find_map(|format| {
            if (format.recognises)(record, &self.mapping) {
                return Some((format, None));
            }
            let key = if is_whole { None } else { (format.gathers)(record, &self.mapping) };
            Some((format, Some(key?)))
        })
    }

    /// A forced format is tried on a record without its marks too.
    fn read_unknown(&self, line: usize, record: Json, into: &mut Reading) {
        let mut cause = unknown::explain(&record, &self.mapping);
        let kind = record.str("type").to_owned();
        if self.forced {
            let traces = self.convert(self.formats[0], record);
            if traces.iter().flatten().any(|it| !it.steps.is_empty() || it.final_answer.is_some()) {
                return into.add(line, traces);
            }
            cause = cause.replacen("no known format", &format!("not {}", self.formats[0].name), 1);
        }
        match kind.is_empty() {
            true => into.add(line, vec![Err(cause)]),
            false => into.pieces.push(Piece::stray(line, kind, cause)),
        }
    }

    fn recognise(&self, record: &Json) -> Option<&'static Format> {
        self.formats.iter().copied().find(|format| (format.recognises)(record, &self.mapping))
    }

    fn convert(&self, format: &Format, record: Json) -> format::Traces {
        let mut traces = (format.read)(record, &self.mapping);
        if traces.is_empty() {
            traces.push(Ok(Trace::default()));
        }
        traces.into_iter().map(|trace| self.label(trace?, format)).collect()
    }

    /// Applies what holds for every format: the config's keys, and no empty traces.
    fn label(&self, mut trace: Trace, format: &Format) -> Result<Trace, String> {
        let Mapping { id_key, text_key, final_answer_key, .. } = &self.mapping;
        let is_id = |id: &Json| matches!(id, Json::String(_) | Json::Number(_));
        if (trace.id.is_empty() || id_key != "id") && trace.metadata.get(id_key).is_some_and(is_id)
        {
            trace.id = trace.metadata.remove(id_key).unwrap_or_default().into_text();
        }
        let mut task_keys = steps::flat::TASKS[..2].iter().copied().chain(text_key.as_deref());
        let task_key =
            task_keys.find(|key| trace.metadata.get(key).is_some_and(|it| !it.is_blank()));
        if let Some(key) = task_key.filter(|_| trace.task.is_empty()) {
            trace.task = trace.metadata.remove(key).unwrap_or_default().into_text();
        }
        if trace.final_answer.is_none() {
            trace.final_answer = trace.metadata.remove(final_answer_key);
        }
        let no_turns = trace.steps.is_empty() && trace.user_turns.is_empty();
        if no_turns && trace.task.is_empty() && trace.final_answer.is_none() {
            return Err(format!("read as {}, it holds no task, steps or answer", format.name));
        }
        trace.format = format.name.into();
        Ok(trace)
    }
}
