//! Gathers a file's events, messages and spans into traces.

mod sorter;
mod spool;

use std::collections::HashMap;
use std::io;

use emend_domain::Json;
use emend_domain::limits::TRACE_BYTES;

use super::events::{self, Session, Skipped};
use super::format::{FORMATS, Format};
use super::rows::in_order;
use super::{Outcome, Reader, Reading, doubt};
use crate::limits::check_text;
use spool::{Group, Spool};

/// A group's tag is the index of its format, or this.
const STRAY: usize = usize::MAX;

/// A record that means something only together with its neighbours.
pub struct Piece {
    line: usize,
    kind: Kind,
    /// As JSON: the record, or for a stray why it cannot be read.
    text: String,
}

enum Kind {
    /// An event, a message or a span, with the key of its trace and the session that it opens.
    Part { format: &'static Format, key: String, opens: Option<String> },
    /// A record of this `type` and of no format. Logs keep gaining types of lines that bear no mark
    /// of them, so it is a problem only in a file that is no log.
    Stray(String),
}

impl Piece {
    pub(super) fn part(line: usize, format: &'static Format, key: String, record: &Json) -> Piece {
        let opens = events::opens(format, record).map(String::from);
        Piece { line, kind: Kind::Part { format, key, opens }, text: record.to_string() }
    }

    pub(super) fn stray(line: usize, kind: String, cause: String) -> Piece {
        Piece { line, kind: Kind::Stray(kind), text: Json::from(cause).to_string() }
    }
}

/// Tells apart the sessions of logs that were joined into one file.
#[derive(Default)]
struct Sessions {
    number: usize,
    current: Session,
    /// Whether the current one has more than opening lines, of which a fork has two.
    has_body: bool,
}

impl Sessions {
    fn number_of(&mut self, opens: Option<String>) -> usize {
        self.has_body |= opens.is_none();
        let ends = self.current.ends_at(opens.as_deref());
        self.number += usize::from(ends && std::mem::take(&mut self.has_body));
        self.number
    }
}

/// One for each file.
#[derive(Default)]
pub struct Collector {
    spool: Spool,
    sessions: HashMap<usize, Sessions>,
    strays: Skipped,
    pieces: usize,
    is_log: bool,
}

/// The pieces of one trace, for [`Reader::read_gathered`].
pub struct Gathered {
    group: Group,
    /// The first trace of a log reports the strays of its file.
    strays: Skipped,
}

impl Gathered {
    pub fn line(&self) -> usize {
        self.group.line
    }

    pub fn bytes(&self) -> usize {
        self.group.text.as_ref().map_or(0, Vec::len)
    }
}

impl Collector {
    /// Takes pieces in the file's order.
    pub fn push(&mut self, Piece { line, kind, text }: Piece) -> io::Result<()> {
        self.pieces += 1;
        let added = match kind {
            Kind::Stray(kind) => {
                self.strays.count(&kind);
                if self.is_log { Ok(()) } else { self.spool.add(self.pieces, line, STRAY, &text) }
            }
            Kind::Part { format, key, opens } => {
                self.is_log |= events::bookkeeping(format.name).is_some();
                let tag = FORMATS.element_offset(format).expect("every format is listed");
                let session = self.sessions.entry(tag).or_default().number_of(opens);
                self.spool.add((format.name, key, session), line, tag, &text)
            }
        };
        added.map_err(spool_failed)
    }

    /// In the order in which the traces start.
    pub fn finish(self) -> io::Result<impl Iterator<Item = io::Result<Gathered>>> {
        let Collector { spool, mut strays, is_log, .. } = self;
        let groups = spool.groups().map_err(spool_failed)?;
        let groups = groups.filter(move |it| !matches!(it, Ok(it) if is_log && it.tag == STRAY));
        Ok(groups.map(move |group| {
            let group = group.map_err(spool_failed)?;
            let log = FORMATS.get(group.tag).and_then(|format| events::bookkeeping(format.name));
            let strays = log.map(|_| std::mem::take(&mut strays)).unwrap_or_default();
            Ok(Gathered { group, strays })
        }))
    }
}

impl Reader {
    pub fn read_gathered(&self, Gathered { group, mut strays }: Gathered) -> Reading {
        let traces = match (parse(group.text), FORMATS.get(group.tag)) {
            (Err(cause), _) => vec![Err(cause)],
            (Ok(stray), None) => vec![Err(stray[0].text().into())],
            // One message does not show its format; all of them together may.
            (Ok(records), Some(claimed)) => {
                self.convert(self.recognise(&records).unwrap_or(claimed), records)
            }
        };
        let outcomes = traces.into_iter().map(|trace| {
            let doubt =
                trace.as_ref().ok().and_then(|it| doubt::of(it, std::mem::take(&mut strays)));
            Outcome { line: group.line, trace, doubt }
        });
        Reading { outcomes: outcomes.collect(), pieces: Vec::new() }
    }
}

fn parse(text: Option<Vec<u8>>) -> Result<Json, String> {
    let limit = TRACE_BYTES >> 20;
    let text =
        text.ok_or_else(|| format!("the trace that starts here is past the limit of {limit} MB"))?;
    check_text(&text)?;
    let records = serde_json::Deserializer::from_slice(&text).into_iter::<Json>();
    let records = records.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok(Json::Array(in_order(records)))
}

fn spool_failed(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot use a temporary file to gather its traces: {error}"))
}
