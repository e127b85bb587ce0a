//! Writes exports into folders. No file gets its name until all of them are complete.

use std::path::PathBuf;

use emend_domain::api::accounts::Role;
use emend_domain::api::export::{Format, Manifest, Selection};
use emend_exports::{Export, Files};

use super::staged::Staged;
use crate::{Caller, Result, Service};

/// One format in its folder.
pub struct Written {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub notes: Vec<String>,
}

impl Service {
    /// Writes each format into its folder, all from one state of the project.
    pub async fn export(
        &self,
        caller: &Caller,
        targets: &[(Format, PathBuf)],
        selection: Selection,
    ) -> Result<Vec<Written>> {
        caller.require(Role::Admin)?;
        let export = |(format, _): &(Format, _)| {
            Export::new(*format, selection.clone(), &self.config.project)
        };
        let exports: Vec<_> = targets.iter().map(export).collect();
        let mut run = self.run_export(exports.clone(), &selection).await?;

        let mut outputs = Vec::new();
        for (export, (_, folder)) in exports.iter().zip(targets) {
            let staged = Staged::new(folder, export.file_names())?;
            outputs.push((Files::new(export).with_checksums(), staged));
        }
        while let Some(batches) = run.next().await? {
            for ((files, staged), batch) in outputs.iter_mut().zip(batches) {
                staged.write(files.append(batch)).await?;
            }
        }

        let (mut written, mut complete) = (Vec::new(), Vec::new());
        for ((files, mut staged), export) in outputs.into_iter().zip(&exports) {
            let finished = files.finish(run.drafts);
            staged.write(finished.chunks).await?;
            staged.settle().await?;
            let (folder, mut notes) = (staged.folder.to_owned(), finished.preview.notes);
            let older =
                export.unwritten_file_names().into_iter().filter(|name| folder.join(name).exists());
            notes.extend(older.map(|name| {
                format!(
                    "{name} is from an earlier export, and its traces are now in the training file."
                )
            }));
            written.push(Written { folder, manifest: finished.manifest, notes });
            complete.push(staged);
        }
        complete.into_iter().try_for_each(Staged::publish)?;
        Ok(written)
    }
}
