//! Exporting: to folders, as a download, or only to look at.

mod folder;
mod run;
mod selection;
mod staged;

use emend_domain::api::accounts::Role;
use emend_domain::api::export::{Format, Overview, Preview, Selection};
use emend_domain::{Correction, Trace};
use emend_exports::{Chunk, Export, Files, MANIFEST, Submission};
use futures::{Stream, stream};

pub use folder::Written;

use crate::store::{self, traces};
use crate::{Caller, Error, Result, Service};

/// How many rows of each file an overview shows.
const FIRST_ROWS: usize = 3;
/// Roughly the most that one file of a preview may hold.
const PREVIEW_BYTES: usize = 128 << 20;

impl Service {
    /// The bytes of one file. They are made as they are taken, and a stream that nobody reads
    /// holds neither a connection nor a thread.
    pub async fn download(
        &self,
        caller: &Caller,
        format: Format,
        file: &str,
        selection: Selection,
    ) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
        caller.require(Role::Admin)?;
        let whole = Export::new(format, selection.clone(), &self.config.project);
        let export = whole.only(file).ok_or_else(|| {
            let (format, names) = (format.name(), whole.file_names().join(", "));
            Error::NotFound(format!("this {format} export has no file {file:?}; it has {names}"))
        })?;
        let files = Files::new(&export);
        let files = if file == MANIFEST { files.with_checksums() } else { files };
        let run = self.run_export(vec![export], &selection).await?;

        Ok(stream::try_unfold(Some((run, files, file.to_owned())), async |state| {
            let Some((mut run, mut files, file)) = state else { return Ok(None) };
            let bytes = |chunks: Vec<Chunk>| {
                chunks.into_iter().find(|chunk| chunk.file == file).map(|chunk| chunk.bytes)
            };
            while let Some(mut batches) = run.next().await? {
                if let Some(bytes) = bytes(files.append(batches.remove(0))) {
                    return Ok(Some((bytes, Some((run, files, file)))));
                }
            }
            Ok(bytes(files.finish(run.drafts).chunks).map(|bytes| (bytes, None)))
        }))
    }

    /// The counts and first rows of an export.
    pub async fn export_overview(
        &self,
        caller: &Caller,
        format: Format,
        selection: Selection,
    ) -> Result<Overview> {
        caller.require(Role::Admin)?;
        let export = Export::new(format, selection.clone(), &self.config.project);
        let mut files = Files::new(&export).with_preview(FIRST_ROWS);
        let mut run = self.run_export(vec![export], &selection).await?;
        while let Some(mut batches) = run.next().await? {
            files.append(batches.remove(0));
        }
        let finished = files.finish(run.drafts);
        let people = store::export::people(self.store.read()).await?;
        let annotators =
            people.into_iter().filter_map(|(name, done)| done.then_some(name)).collect();
        Ok(Overview { manifest: finished.manifest, preview: finished.preview, annotators })
    }

    /// The rows that `correction` would give if the caller submitted it. Nothing is saved.
    pub async fn preview(
        &self,
        caller: &Caller,
        id: &str,
        format: Format,
        mut correction: Correction,
    ) -> Result<Preview> {
        let _turn = self.large_traces.wait(caller).await;
        let body = traces::body(self.store.read(), id).await?;
        let (config, annotator) = (self.config.clone(), caller.me.name.clone());
        // Each row repeats the trace up to it.
        let rows = 1 + correction.edits.len() + correction.changes.len();
        let typed: usize = correction.edits.iter().map(|edit| edit.text.len()).sum();
        let weight = (body.len() + typed).saturating_mul(rows);
        let preview = move || {
            let trace: Trace = serde_json::from_str(&body)?;
            correction.check_draft(&trace, &config.project)?;
            // Only the audit trail shows distances.
            if format == Format::TrajectoryCorrection {
                correction = correction.measured(&trace)?;
            }
            let export = Export::new(format, Selection::default(), &config.project);
            let submission = Submission { annotator, correction, ..Submission::default() };
            let mut batch = export.batch();
            export.render(&trace, &[submission], &mut batch)?;
            let mut files = Files::new(&export).with_preview(usize::MAX);
            files.append(batch);
            Ok(files.finish(0).preview)
        };
        if weight > PREVIEW_BYTES {
            return Err(Error::TooLarge(
                "these rows are too large to preview; they will still be exported".into(),
            ));
        }
        self.turns.compute(caller, weight, preview).await
    }
}
