//! Cuts a stream of JSON into records without parsing it: the values of JSONL, pretty-printed or
//! concatenated values, and the items of a top-level array or of a wrapper that is too large to
//! parse. After a broken record it goes on at the next line that starts like one.

mod window;

use std::io::{self, Read};

use emend_domain::Json;
use emend_domain::limits::TRACE_BYTES;

use super::pipeline::Pipeline;
use super::record::{Place, Record};
use crate::limits::{check_list, check_text, items_fit, too_large};
use crate::readers::Rewrap;
use window::{Reach, Shape, Window};

/// An array of OTLP batches has the most: itself, resources, scopes and spans.
const OPEN_LISTS: usize = 4;
/// How far into a list a record must start, for it to be a list of records.
const FIRST_RECORD_BYTES: usize = 1024;
const WAY_OUT: &str = "if it wraps many traces, save them as JSONL or as a top-level array";

/// `head` is the start of `source`.
pub fn read(head: &[u8], source: impl Read, pipeline: &mut Pipeline) -> io::Result<()> {
    let arrays_are_records = has_an_array_a_line(head);
    let mut cutter = Cutter { text: Window::new(source), pipeline, lists: Vec::new() };
    while let Some(first) = cutter.text.next_start()? {
        match (first, cutter.lists.last()) {
            (b'[', None) if !arrays_are_records => {
                cutter.text.advance(1);
                cutter.lists.push((Place::Alone, Json::Null));
                cutter.pipeline.end_group()?;
            }
            (b']', Some(_)) => cutter.close_list()?,
            (_, list) => {
                cutter.record(first, list.map_or(Place::Alone, |(place, _)| place.clone()))?
            }
        }
    }
    match cutter.lists.is_empty() {
        true => Ok(()),
        false => Err(cutter.cut_off("array")),
    }
}

/// Whether the first two lines are arrays of their own, such as a conversation each.
fn has_an_array_a_line(head: &[u8]) -> bool {
    let mut lines =
        head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    first.starts_with(b"[") && first.ends_with(b"]") && second.starts_with(b"[")
}

struct Cutter<'a, 'b, R> {
    text: Window<R>,
    pipeline: &'a mut Pipeline<'b>,
    /// For each list that is being read an item at a time, the place of its items, and the start
    /// of the object around it.
    lists: Vec<(Place, Json)>,
}

impl<R: Read> Cutter<'_, '_, R> {
    /// Takes the record that starts with `first`.
    fn record(&mut self, first: u8, place: Place) -> io::Result<()> {
        let (line, indent, in_list) = (self.text.line, self.text.indent, !self.lists.is_empty());
        let mut shape = if matches!(first, b'{' | b'[') || first == b'"' && in_list {
            self.text.scan(0, Reach::Limit)?
        } else {
            let ends: &[u8] = if in_list { b"\n,]" } else { b"\n" };
            let end = self.text.find(1, |rest| ends.contains(&rest[0]))?;
            Shape::Whole { end, items: 0, list: None }
        };
        let (mut fits, list) = match shape {
            Shape::Whole { end, items, list } => {
                (check_text(&self.text.rest()[..end]).and(check_list(items)), list)
            }
            Shape::Unfinished { list } => (Err(too_large()), list),
            Shape::Broken => (Ok(()), None),
        };
        if let (Err(cause), b'{') = (&mut fits, first) {
            *cause = format!("{cause}; {WAY_OUT}");
            if let Some(list) = list
                && let Some(sample) = self.sample(list)?
            {
                if let Some(rewrap) = self.pipeline.reader.rewrapper(sample.clone()) {
                    return self.open_list(list, rewrap, sample);
                }
                if let Shape::Whole { end, items, .. } = shape
                    && end <= TRACE_BYTES
                    && self.pipeline.reader.is_wrapper_read_whole(&sample)
                    && items_fit(&self.text.rest()[..end])
                {
                    fits = check_list(items);
                }
            }
        }
        if matches!(shape, Shape::Unfinished { .. }) {
            shape = self.text.scan(0, Reach::End)?;
        }
        let (len, broken) = match shape {
            Shape::Whole { end, .. } => (end, false),
            _ => (self.text.next_record(indent.unwrap_or(0))?, true),
        };
        let is_large = std::mem::take(&mut self.text.dropped) + len > TRACE_BYTES;
        let bytes = &self.text.rest()[..len];
        if fits.is_ok() && (is_large || broken) {
            let size = if is_large { Err(too_large()) } else { check_text(bytes) };
            fits = size.map_err(|cause| format!("not valid JSON, and {cause}"));
        }
        let record = match fits {
            Err(cause) => Record::Refused(cause),
            Ok(()) => Record::Json { bytes: bytes.to_vec(), column: self.text.column, place },
        };
        self.text.advance(len);
        self.pipeline.push(line, record, len)?;
        if broken && in_list && self.text.next_start()?.is_none() {
            let cause = format!("the array cannot be read past line {line}'s fault");
            return Err(io::Error::other(cause));
        }
        Ok(())
    }

    /// The current record up to the first item of its list at `start`, if that may list records.
    fn sample(&mut self, start: usize) -> io::Result<Option<Json>> {
        let inside = start + 1;
        let items = self.text.rest()[inside..].trim_ascii_start();
        let bracket = items.iter().take(FIRST_RECORD_BYTES).position(|byte| b"{[".contains(byte));
        let first_end = match bracket.filter(|_| self.lists.len() < OPEN_LISTS) {
            None => return Ok(None),
            Some(0) => match self.text.scan(inside, Reach::Limit)? {
                Shape::Whole { end, .. } => end,
                _ => inside,
            },
            Some(_) => inside,
        };
        Ok([first_end, inside].into_iter().find_map(|end| {
            check_text(&self.text.rest()[..end]).ok()?;
            Json::parse_lenient(std::str::from_utf8(&self.closed(end)).ok()?).ok()
        }))
    }

    /// The current record, cut off at `end` in one of its lists.
    fn closed(&self, end: usize) -> Vec<u8> {
        [&self.text.rest()[..end], b"]}"].concat()
    }

    /// Steps into the list at `start`, around which the current record is only a wrapper.
    fn open_list(&mut self, start: usize, rewrap: Rewrap, sample: Json) -> io::Result<()> {
        let inside = start + 1;
        let (bytes, column) = (self.closed(inside), self.text.column);
        let before = Record::Json { bytes, column, place: Place::BesideList(Json::Null) };
        self.pipeline.push(self.text.line, before, inside)?;
        self.text.advance(inside);
        self.lists.push((Place::InList(rewrap), sample));
        Ok(())
    }

    fn close_list(&mut self) -> io::Result<()> {
        self.text.advance(1);
        let Some((Place::InList(_), sample)) = self.lists.pop() else {
            return self.pipeline.end_group();
        };
        match self.text.next_start()? {
            None => Err(self.cut_off("object")),
            Some(_) => {
                // The wrapper's other keys make an object of their own.
                self.text.prepend(b'{');
                self.record(b'{', Place::BesideList(sample))
            }
        }
    }

    fn cut_off(&self, what: &str) -> io::Error {
        io::Error::other(format!("the {what} is cut off at line {}", self.text.line))
    }
}
