//! Sorts any number of rows in bounded memory, by way of temporary files.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use itertools::kmerge_by;

/// 6 MB of rows.
const RUN_ROWS: usize = 1 << 17;

pub type Row = [u64; 6];
type Run = Box<dyn Iterator<Item = io::Result<Row>>>;

#[derive(Default)]
pub struct Sorter {
    rows: Vec<Row>,
    /// Each is sorted, and on disk.
    runs: Vec<Run>,
}

impl Sorter {
    pub fn push(&mut self, row: Row) -> io::Result<()> {
        self.rows.push(row);
        if self.rows.len() == RUN_ROWS { self.spill() } else { Ok(()) }
    }

    fn spill(&mut self) -> io::Result<()> {
        self.rows.sort_unstable();
        let mut file = BufWriter::new(tempfile::tempfile()?);
        for row in self.rows.drain(..) {
            file.write_all(row.map(u64::to_ne_bytes).as_flattened())?;
        }
        let mut file = BufReader::new(file.into_inner()?);
        file.rewind()?;
        self.runs.push(Box::new((0..RUN_ROWS).map(move |_| {
            let mut row = Row::default().map(u64::to_ne_bytes);
            file.read_exact(row.as_flattened_mut()).map(|()| row.map(u64::from_ne_bytes))
        })));
        Ok(())
    }

    /// An error comes as soon as it is met.
    pub fn finish(mut self) -> impl Iterator<Item = io::Result<Row>> {
        self.rows.sort_unstable();
        self.runs.push(Box::new(self.rows.into_iter().map(Ok)));
        kmerge_by(self.runs, |a: &io::Result<Row>, b: &io::Result<Row>| {
            a.as_ref().ok() < b.as_ref().ok()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_rows_than_memory_holds_come_back_sorted() {
        let count = 2 * RUN_ROWS as u64 + 1;
        let row = |number: u64| [0, number, 0, 0, 0, !number];
        let mut sorter = Sorter::default();
        (0..count).rev().try_for_each(|number| sorter.push(row(number))).unwrap();
        assert!(sorter.finish().map(Result::unwrap).eq((0..count).map(row)));
    }
}
