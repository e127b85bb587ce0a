//! Holds a parser that gathers a whole record to the size of a trace.

use std::cell::Cell;
use std::io::{self, Read};

use emend_domain::limits::TRACE_BYTES;

use crate::limits::too_large;

/// Fails once more than a trace's worth was read since `spent` was last set to 0.
pub struct Budgeted<'a, R> {
    pub source: R,
    pub spent: &'a Cell<usize>,
}

impl<R: Read> Read for Budgeted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.spent.get() > TRACE_BYTES {
            return Err(io::Error::other(format!("a record has no end: {}", too_large())));
        }
        let len = self.source.read(buffer)?;
        self.spent.set(self.spent.get() + len);
        Ok(len)
    }
}
