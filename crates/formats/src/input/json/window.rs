//! A window on a stream of JSON, which finds where values end by their brackets and strings.

use std::io::{self, Read};

use emend_domain::limits::{JSON_DEPTH, TRACE_BYTES, UPLOAD_BYTES};
use memchr::{memchr_iter, memchr3, memrchr};

use crate::limits::too_large;

const CHUNK: u64 = 256 << 10;

/// Places count from the start of the record. `list` is that of the longest list at its top.
#[derive(Clone, Copy)]
pub enum Shape {
    Whole {
        end: usize,
        /// Roughly those of all the lists at the top.
        items: usize,
        list: Option<usize>,
    },
    /// It goes on past the size of a trace.
    Unfinished {
        list: Option<usize>,
    },
    Broken,
}

/// How far to follow a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// To the size of a trace, and keeping all that is passed.
    Limit,
    End,
}

/// Starts at the current record.
pub struct Window<R> {
    source: R,
    buffer: Vec<u8>,
    at: usize,
    pub line: usize,
    /// Bytes passed on the current line.
    pub column: usize,
    /// Of the current line, while only white space has been passed on it.
    pub indent: Option<usize>,
    /// Bytes of the current record that were let go because it is too large.
    pub dropped: usize,
}

impl<R: Read> Window<R> {
    pub fn new(source: R) -> Window<R> {
        Window {
            source,
            buffer: Vec::new(),
            at: 0,
            line: 1,
            column: 0,
            indent: Some(0),
            dropped: 0,
        }
    }

    pub fn prepend(&mut self, byte: u8) {
        self.buffer.insert(self.at, byte);
        self.column = self.column.saturating_sub(1);
    }

    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    pub fn advance(&mut self, len: usize) {
        let passed = &self.buffer[self.at..][..len];
        self.line += memchr_iter(b'\n', passed).count();
        self.column = memrchr(b'\n', passed).map_or(self.column + len, |end| len - end - 1);
        self.at += len;
        self.indent = None;
    }

    /// Reads on; false at the end. `seen` is how far into the record the caller has looked, and
    /// goes back to 0 if that much is let go.
    fn more(&mut self, seen: &mut usize) -> io::Result<bool> {
        if self.dropped + *seen > TRACE_BYTES {
            self.advance(*seen);
            self.dropped += std::mem::take(seen);
        }
        if self.dropped > UPLOAD_BYTES {
            return Err(io::Error::other(format!("a record has no end: {}", too_large())));
        }
        self.buffer.drain(..std::mem::take(&mut self.at));
        Ok(self.source.by_ref().take(CHUNK).read_to_end(&mut self.buffer)? > 0)
    }

    /// Passes what may stand between records, and gives the first byte of the next.
    pub fn next_start(&mut self) -> io::Result<Option<u8>> {
        loop {
            if self.rest().len() < 3 && self.more(&mut 0)? {
                continue;
            }
            let (len, indent) = match self.rest() {
                [b'\n', ..] => (1, Some(0)),
                [b' ' | b'\t' | b'\r', ..] => (1, self.indent.map(|indent| indent + 1)),
                [b',', ..] => (1, None),
                // The byte-order mark of a file that was appended to another.
                [0xef, 0xbb, 0xbf, ..] => (3, self.indent),
                rest => return Ok(rest.first().copied()),
            };
            self.advance(len);
            self.indent = indent;
        }
    }

    /// Follows the value at `from` to its end, or to where its brackets and strings cannot be right.
    pub fn scan(&mut self, from: usize, reach: Reach) -> io::Result<Shape> {
        let (mut seen, mut depth, mut items) = (from, 0usize, 0);
        // The start of the list that is open at the top, and the length and start of the longest.
        let (mut open, mut longest) = (None::<usize>, None);
        let measured =
            |open: Option<usize>, seen: usize| open.map(|at| (seen.saturating_sub(at), at));
        // A bit for each open bracket, set for an array. The parser refuses what is deeper.
        let mut arrays = 0u128;
        let (mut in_string, mut previous) = (false, b':');
        loop {
            let rest = self.rest();
            while seen < rest.len() {
                if in_string {
                    let Some(skip) = memchr3(b'"', b'\\', b'\n', &rest[seen..]) else {
                        seen = rest.len();
                        break;
                    };
                    seen += skip + 1;
                    match rest[seen - 1] {
                        b'\n' => return Ok(Shape::Broken),
                        b'\\' => match rest.get(seen) {
                            Some(b'\n') => return Ok(Shape::Broken),
                            Some(_) => seen += 1,
                            None => {
                                seen -= 1;
                                break;
                            }
                        },
                        _ if depth == 0 => {
                            return Ok(Shape::Whole { end: seen, items, list: None });
                        }
                        _ => in_string = false,
                    }
                    continue;
                }
                let byte = rest[seen];
                seen += 1;
                match byte {
                    // Or each of many lines that only open brackets would be followed to the end.
                    b'\n' if depth > JSON_DEPTH => return Ok(Shape::Broken),
                    b' ' | b'\t' | b'\r' | b'\n' => continue,
                    b'"' => in_string = true,
                    b',' => items += usize::from(depth <= 2),
                    b'{' | b'[' => {
                        let fits = match previous {
                            b':' | b'[' => true,
                            other => other == b',' && arrays & 1 == 1,
                        };
                        if !fits {
                            return Ok(Shape::Broken);
                        }
                        if depth == 1 && byte == b'[' {
                            open = Some(seen - 1);
                        }
                        (depth, arrays) = (depth + 1, arrays << 1 | u128::from(byte == b'['));
                    }
                    b'}' | b']' if depth == 1 => {
                        return Ok(Shape::Whole {
                            end: seen,
                            items,
                            list: longest.map(|(_, at)| at),
                        });
                    }
                    b'}' | b']' => {
                        (depth, arrays) = (depth - 1, arrays >> 1);
                        if depth == 1 {
                            longest = longest.max(measured(open.take(), seen));
                        }
                    }
                    _ => {}
                }
                previous = byte;
            }
            if reach == Reach::Limit && seen > TRACE_BYTES {
                let list = longest.max(measured(open, seen)).map(|(_, at)| at);
                return Ok(Shape::Unfinished { list });
            }
            if !self.more(&mut seen)? {
                return Ok(Shape::Broken);
            }
        }
    }

    /// The distance to the end of the line before the next one that opens a value at `indent`.
    pub fn next_record(&mut self, indent: usize) -> io::Result<usize> {
        self.find(indent + 2, |rest| {
            rest[0] == b'\n'
                && matches!(rest.get(indent + 1), Some(b'{' | b'['))
                && rest[1..=indent].iter().all(|byte| matches!(byte, b' ' | b'\t'))
        })
    }

    /// The distance to the first place after the record's start where `is_end` holds of the next
    /// `width` bytes, or else to the end of the stream.
    pub fn find(&mut self, width: usize, is_end: impl Fn(&[u8]) -> bool) -> io::Result<usize> {
        let mut seen = usize::from(self.dropped == 0);
        loop {
            let unseen = &self.rest()[seen..];
            if let Some(skip) = unseen.windows(width).position(&is_end) {
                return Ok(seen + skip);
            }
            seen += unseen.len().saturating_sub(width - 1);
            if !self.more(&mut seen)? {
                return Ok(self.rest().len());
            }
        }
    }
}
