//! Groups lines of text by a key. The lines and their index wait in temporary files, so memory
//! does not grow with either.

use std::hash::{BuildHasher, Hash, RandomState};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use emend_domain::limits::TRACE_BYTES;
use tempfile::SpooledTempFile;

use super::sorter::{Row, Sorter};

/// Up to this many bytes never touch the disk.
const IN_MEMORY: usize = 4 << 20;

/// The lines of one key. `line` and `tag` are those of the first.
pub struct Group {
    pub line: usize,
    pub tag: usize,
    /// `None` if they are larger than a trace may be.
    pub text: Option<Vec<u8>>,
}

pub struct Spool {
    file: BufWriter<SpooledTempFile>,
    len: u64,
    /// Together they give 128 bits, which stand for a key.
    hashers: [RandomState; 2],
    /// A row for each stretch of lines with one key: its two hashes, start, end, line and tag.
    index: Sorter,
    stretch: Option<Row>,
}

impl Default for Spool {
    fn default() -> Spool {
        Spool {
            file: BufWriter::new(SpooledTempFile::new(IN_MEMORY)),
            len: 0,
            hashers: Default::default(),
            index: Sorter::default(),
            stretch: None,
        }
    }
}

impl Spool {
    pub fn add(&mut self, key: impl Hash, line: usize, tag: usize, text: &str) -> io::Result<()> {
        writeln!(self.file, "{text}")?;
        let start = self.len;
        self.len += text.len() as u64 + 1;
        let [high, low] = self.hashers.each_ref().map(|hasher| hasher.hash_one(&key));
        match &mut self.stretch {
            Some([a, b, _, end, ..]) if (*a, *b) == (high, low) => *end = self.len,
            stretch => {
                let next = [high, low, start, self.len, line as u64, tag as u64];
                stretch.replace(next).map_or(Ok(()), |ended| self.index.push(ended))?;
            }
        }
        Ok(())
    }

    /// In the order in which their keys first came.
    pub fn groups(mut self) -> io::Result<impl Iterator<Item = io::Result<Group>>> {
        self.stretch.map_or(Ok(()), |last| self.index.push(last))?;
        let (mut by_arrival, mut key, mut first) = (Sorter::default(), None, 0);
        for stretch in self.index.finish() {
            let [high, low, start, end, line, tag] = stretch?;
            if key.replace((high, low)) != Some((high, low)) {
                first = start;
            }
            by_arrival.push([first, 0, start, end, line, tag])?;
        }
        let mut file = self.file.into_inner()?;
        let mut stretches = by_arrival.finish().peekable();
        Ok(std::iter::from_fn(move || {
            Some(stretches.next()?.and_then(|first| {
                let is_same = |next: &io::Result<Row>| !matches!(next, Ok(it) if it[0] != first[0]);
                load(first, std::iter::from_fn(|| stretches.next_if(is_same)), &mut file)
            }))
        }))
    }
}

fn load(
    first: Row,
    others: impl Iterator<Item = io::Result<Row>>,
    file: &mut SpooledTempFile,
) -> io::Result<Group> {
    let mut text = Some(Vec::new());
    for stretch in std::iter::once(Ok(first)).chain(others) {
        let [_, _, start, end, ..] = stretch?;
        let len = (end - start) as usize;
        text = text.filter(|text| text.len() + len <= TRACE_BYTES);
        if let Some(text) = &mut text {
            let at = text.len();
            text.resize(at + len, 0);
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut text[at..])?;
        }
    }
    let [.., line, tag] = first.map(|number| number as usize);
    Ok(Group { line, tag, text })
}
