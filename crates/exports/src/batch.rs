//! The rows of some traces, not yet placed in their files.

use std::ops::Range;

use emend_domain::api::export::{LeftOut, Reason};
use sha2::{Digest, Sha256};

use crate::fields::Fields;
use crate::table::Table;

/// Buffers start at one size. The allocator keeps pages for each size on each thread, so buffers
/// of many sizes hold far more memory than they use.
const BUFFER_BYTES: usize = 1 << 20;

pub struct Batch {
    pub(crate) tables: Vec<Rows>,
    pub(crate) tally: Tally,
}

/// Counts of whole submissions.
#[derive(Default)]
pub struct Tally {
    pub submitted: u64,
    pub edited: u64,
    pub used: u64,
    pub with_stale_result: u64,
    pub rejected_or_returned: u64,
    pub not_approved: u64,
    /// What the audit trail holds.
    pub audited: u64,
    pub audited_edited: u64,
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.submitted += other.submitted;
        self.edited += other.edited;
        self.used += other.used;
        self.with_stale_result += other.with_stale_result;
        self.rejected_or_returned += other.rejected_or_returned;
        self.not_approved += other.not_approved;
        self.audited += other.audited;
        self.audited_edited += other.audited_edited;
    }
}

pub struct Rows {
    pub table: Table,
    dedupe: bool,
    /// Where the next rows go: 0 for training and 1 for validation.
    pub side: usize,
    /// For each side, the rows as they will stand in its file, so that they need no copying.
    pub bytes: [Vec<u8>; 2],
    pub rows: Vec<Row>,
    pub left_out: [LeftOut; 2],
}

pub struct Row {
    /// With its separators.
    pub bytes: Range<usize>,
    pub side: usize,
    /// A hash of what a trainer reads, if duplicates are to be dropped.
    pub identity: Option<[u8; 16]>,
    pub flag: Option<Flag>,
}

/// Something about a row that the manifest points out.
#[derive(Clone, Copy)]
pub enum Flag {
    ThoughtOnly,
    CutShort,
}

impl Rows {
    pub fn new(table: Table, dedupe: bool) -> Rows {
        let dedupe = dedupe && table.is_for_training();
        let (bytes, rows, left_out) = Default::default();
        Rows { table, dedupe, side: 0, bytes, rows, left_out }
    }

    /// Writes a row, or counts the reason that `content` gives for having none. `origin` says
    /// whose row it is, which does not keep it from being a duplicate.
    pub fn push(
        &mut self,
        content: impl FnOnce(&mut Fields) -> Result<Option<Flag>, Reason>,
        origin: impl FnOnce(&mut Fields),
    ) {
        let (out, [before, after]) = (&mut self.bytes[self.side], self.table.separators());
        let start = out.len();
        out.reserve(BUFFER_BYTES.saturating_sub(start));
        out.extend(before.as_bytes());
        let mut fields = Fields::open(out);
        match content(&mut fields) {
            Ok(flag) => {
                let identity = self.dedupe.then(|| short_hash(&[fields.written()]));
                origin(&mut fields);
                fields.close();
                out.extend(after.as_bytes());
                self.rows.push(Row { bytes: start..out.len(), side: self.side, identity, flag });
            }
            Err(reason) => {
                out.truncate(start);
                self.leave_out(reason);
            }
        }
    }

    /// How many bytes the current side holds.
    pub fn size(&self) -> usize {
        self.bytes[self.side].len()
    }

    pub fn leave_out(&mut self, reason: Reason) {
        *self.left_out[self.side].entry(reason).or_default() += 1;
    }
}

/// The first bytes of the SHA-256 of `parts`.
pub fn short_hash<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let digest = parts.iter().fold(Sha256::new(), Digest::chain_update).finalize();
    std::array::from_fn(|at| digest[at])
}
