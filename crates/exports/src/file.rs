//! One file of an export: what goes into it, and the account of that.

use emend_domain::api::export::{FileEntry, FilePreview, Format, Reason};
use sha2::{Digest, Sha256};

use crate::audit;
use crate::batch::{Flag, Row};
use crate::table::Table;
use crate::trainers::trl;

/// The next bytes of a file.
pub struct Chunk {
    pub file: &'static str,
    pub bytes: Vec<u8>,
}

pub struct File {
    name: &'static str,
    entry: FileEntry,
    preview: Vec<String>,
    pub preview_rows: usize,
    pub hasher: Option<Sha256>,
}

impl File {
    pub fn new(name: &'static str) -> File {
        let entry = FileEntry { name: name.into(), ..FileEntry::default() };
        File { name, entry, preview: Vec::new(), preview_rows: 0, hasher: None }
    }

    pub fn is_empty(&self) -> bool {
        self.entry.rows == 0
    }

    pub fn leave_out(&mut self, reason: Reason, count: u64) {
        *self.entry.left_out.entry(reason).or_default() += count;
    }

    /// Keeps only `rows` of `bytes`. Nothing moves unless a row was dropped or the file is new.
    pub fn add_rows<'r>(
        &mut self,
        format: Format,
        table: Table,
        rows: impl Iterator<Item = &'r Row>,
        mut bytes: Vec<u8>,
    ) -> Chunk {
        let [before, after] = table.separators();
        let (mut opening, mut kept) = (Vec::new(), 0);
        for row in rows {
            let json = &bytes[row.bytes.start + before.len()..row.bytes.end - after.len()];
            if self.is_empty() {
                let marked = (format == Format::Trl).then(|| trl::keep_json(json));
                let json = marked.as_ref().map_or(json, String::as_bytes);
                opening = match table {
                    Table::Audit => [audit::OPENING.as_bytes(), b"\n", json].concat(),
                    _ => [json, after.as_bytes()].concat(),
                };
                self.count(row, json);
                continue;
            }
            self.count(row, json);
            if row.bytes.start != kept {
                bytes.copy_within(row.bytes.clone(), kept);
            }
            kept += row.bytes.len();
        }
        bytes.truncate(kept);
        self.add(if opening.is_empty() { bytes } else { [opening, bytes].concat() })
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> Chunk {
        self.entry.bytes += bytes.len() as u64;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&bytes);
        }
        Chunk { file: self.name, bytes }
    }

    pub fn finish(self) -> (FileEntry, FilePreview) {
        let sha256 = self.hasher.map(|hasher| hex::encode(hasher.finalize()));
        let preview = FilePreview { name: self.name.into(), rows: self.preview };
        (FileEntry { sha256, ..self.entry }, preview)
    }

    fn count(&mut self, row: &Row, json: &[u8]) {
        self.entry.rows += 1;
        match row.flag {
            Some(Flag::ThoughtOnly) => self.entry.thought_only.push(self.entry.rows),
            Some(Flag::CutShort) => self.entry.cut_short.push(self.entry.rows),
            None => {}
        }
        if self.preview.len() < self.preview_rows {
            self.preview.push(String::from_utf8_lossy(json).into());
        }
    }
}
