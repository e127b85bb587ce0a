//! The files of one export, in a hidden folder inside the one that they are meant for.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use emend_exports::Chunk;
use tempfile::TempDir;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::{Error, Result};

/// How much of a file is let go from the page cache at a time.
const RELEASE_BYTES: u64 = 16 << 20;

pub struct Staged<'a> {
    pub folder: &'a Path,
    staging: TempDir,
    files: Vec<Partial>,
    /// It overlaps with the hashing of the next batch.
    writing: Option<JoinHandle<io::Result<()>>>,
}

struct Partial {
    name: &'static str,
    file: Arc<File>,
    written: u64,
    released: u64,
    releasing: Option<JoinHandle<()>>,
}

impl<'a> Staged<'a> {
    pub fn new(folder: &'a Path, names: Vec<&'static str>) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder)?;
            let staging = TempDir::with_prefix_in(".partial-", folder)?;
            let files = names.into_iter().map(|name| Partial::create(staging.path(), name));
            Ok(Staged { files: files.collect::<io::Result<_>>()?, folder, staging, writing: None })
        };
        create().map_err(|cause| failed(folder, cause))
    }

    pub async fn write(&mut self, chunks: Vec<Chunk>) -> Result<()> {
        self.settle().await?;
        let place = |Chunk { file: name, bytes }| {
            let partial = self.files.iter_mut().find(|it| it.name == name).expect("staged");
            partial.release();
            partial.written += bytes.len() as u64;
            (partial.file.clone(), bytes)
        };
        let writes: Vec<_> = chunks.into_iter().map(place).collect();
        let write = || writes.into_iter().try_for_each(|(mut file, bytes)| file.write_all(&bytes));
        self.writing = Some(spawn_blocking(write));
        Ok(())
    }

    /// Waits for the last write.
    pub async fn settle(&mut self) -> Result<()> {
        let Some(writing) = self.writing.take() else { return Ok(()) };
        writing.await?.map_err(|cause| failed(self.folder, cause))
    }

    /// The manifest is the last file to appear.
    pub fn publish(self) -> Result<()> {
        self.files.into_iter().map(|partial| partial.name).try_for_each(|name| {
            let path = self.folder.join(name);
            fs::rename(self.staging.path().join(name), &path).map_err(|cause| failed(&path, cause))
        })
    }
}

impl Partial {
    fn create(folder: &Path, name: &'static str) -> io::Result<Partial> {
        let file = File::create(folder.join(name))?.into();
        Ok(Partial { name, file, written: 0, released: 0, releasing: None })
    }

    /// Gigabytes of cached rows would push the database out of memory, and fresh pages cost more
    /// than reused ones. Nothing waits for this, so a slow disk does not hold the export back.
    fn release(&mut self) {
        let is_idle = self.releasing.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && self.written >= self.released + RELEASE_BYTES {
            self.released += RELEASE_BYTES;
            let (file, length) = (self.file.clone(), self.released);
            self.releasing = Some(spawn_blocking(move || uncache(&file, length)));
        }
    }
}

/// Drops the pages of the first `length` bytes that are on disk, and starts writing the others.
#[cfg(target_os = "linux")]
fn uncache(file: &File, length: u64) {
    use rustix::fs::{Advice, fadvise};
    fadvise(file, 0, std::num::NonZero::new(length), Advice::DontNeed).ok();
}

#[cfg(not(target_os = "linux"))]
fn uncache(_: &File, _: u64) {}

fn failed(path: &Path, cause: io::Error) -> Error {
    Error::Storage(format!("cannot write to {}: {cause}", path.display()))
}
