//! Puts rows in their files, in order, and accounts for them.

use std::collections::HashSet;

use emend_domain::api::export::{Format, LeftOut, Manifest, Preview, Reason};
use sha2::{Digest, Sha256};

use crate::batch::{Batch, Rows, Tally};
use crate::file::{Chunk, File};
use crate::notes::notes;
use crate::table::Table;
use crate::trainers::llama_factory;
use crate::{Export, audit};

pub const MANIFEST: &str = "manifest.json";

pub struct Finished {
    /// The last bytes of the files that have any, with the manifest at the end.
    pub chunks: Vec<Chunk>,
    pub manifest: Manifest,
    pub preview: Preview,
}

pub struct Files {
    export: Export,
    tables: Vec<Output>,
    tally: Tally,
}

struct Output {
    /// For training, and for validation.
    sides: Vec<File>,
    seen: HashSet<[u8; 16]>,
}

impl Files {
    pub fn new(export: &Export) -> Files {
        let file = |name: &&'static str| {
            let mut file = File::new(name);
            // A trainer's manifest lists these even at zero.
            if export.format != Format::TrajectoryCorrection {
                file.leave_out(Reason::BehindStaleResult, 0);
                file.leave_out(Reason::NotExpressible, 0);
            }
            file
        };
        let output = |table: &Table| Output {
            sides: export.files_of(*table).iter().map(file).collect(),
            seen: HashSet::new(),
        };
        let tables = export.tables.iter().map(output).collect();
        Files { export: export.clone(), tables, tally: Tally::default() }
    }

    pub fn with_checksums(mut self) -> Files {
        self.files().for_each(|file| file.hasher = Some(Sha256::new()));
        self
    }

    /// Keeps the first `rows` of each file.
    pub fn with_preview(mut self, rows: usize) -> Files {
        self.files().for_each(|file| file.preview_rows = rows);
        self
    }

    /// Takes the next batch in the export's order.
    pub fn append(&mut self, batch: Batch) -> Vec<Chunk> {
        self.tally.add(&batch.tally);
        let tables = self.tables.iter_mut().zip(batch.tables);
        let chunks = tables.flat_map(|(output, rows)| output.append(rows, self.export.format));
        chunks.filter(|chunk| !chunk.bytes.is_empty()).collect()
    }

    pub fn finish(self, drafts: u64) -> Finished {
        let Files { export, tables, tally } = self;
        let mut files: Vec<File> = tables.into_iter().flat_map(|output| output.sides).collect();
        let mut chunks = Vec::new();
        if export.tables[0] == Table::Audit {
            let opening = if files[0].is_empty() { audit::OPENING } else { "" };
            chunks.push(files[0].add([opening, &audit::closing(&tally)].concat().into()));
        }
        let mut info = File::new(llama_factory::DATASET_INFO);
        info.hasher = files[0].hasher.is_some().then(Sha256::new);
        let (mut files, previews): (Vec<_>, _) = files.into_iter().map(File::finish).unzip();
        if export.format == Format::LlamaFactory {
            chunks.push(info.add(llama_factory::dataset_info(&export).into()));
            files.push(info.finish().0);
        }

        let manifest = Manifest {
            format: export.format,
            selection: export.selection,
            submitted: tally.submitted,
            edited: tally.edited,
            used: tally.used,
            with_stale_result: tally.with_stale_result,
            left_out: LeftOut::from([
                (Reason::Unedited, tally.submitted - tally.edited),
                (Reason::Draft, drafts),
                (Reason::RejectedOrReturned, tally.rejected_or_returned),
                (Reason::NotApproved, tally.not_approved),
            ]),
            files,
        };
        let json = serde_json::to_string_pretty(&manifest).expect("keys are strings") + "\n";
        chunks.push(Chunk { file: MANIFEST, bytes: json.into() });
        Finished { chunks, preview: Preview { files: previews, notes: notes(&manifest) }, manifest }
    }

    fn files(&mut self) -> impl Iterator<Item = &mut File> {
        self.tables.iter_mut().flat_map(|output| &mut output.sides)
    }
}

impl Output {
    fn append(&mut self, rows: Rows, format: Format) -> Vec<Chunk> {
        let Rows { table, bytes, mut rows, left_out, .. } = rows;
        for (file, left_out) in self.sides.iter_mut().zip(left_out) {
            left_out.into_iter().for_each(|(reason, count)| file.leave_out(reason, count));
        }
        rows.retain(|row| {
            let is_new = row.identity.is_none_or(|identity| self.seen.insert(identity));
            if !is_new {
                self.sides[row.side].leave_out(Reason::Duplicate, 1);
            }
            is_new
        });
        let add = |(side, (file, bytes)): (usize, (&mut File, _))| {
            file.add_rows(format, table, rows.iter().filter(|row| row.side == side), bytes)
        };
        self.sides.iter_mut().zip(bytes).enumerate().map(add).collect()
    }
}
