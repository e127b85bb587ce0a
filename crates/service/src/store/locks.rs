//! Files that exist only to be locked, by which the processes on one project keep out of each
//! other's way.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::FILE_NAME;
use crate::{Error, Result};

/// Ten seconds in all. Tries are counted, not timed, as this process may be suspended meanwhile.
const TRIES: u32 = 10_000;
const PAUSE: Duration = Duration::from_millis(1);

/// Marks this process as the project's server until it is dropped.
pub struct Serving {
    _lock: File,
}

impl Serving {
    pub(crate) fn claim(folder: &Path) -> Result<Serving> {
        let lock = open(folder, "emend.server-lock")?;
        match lock.try_lock() {
            Ok(()) => Ok(Serving { _lock: lock }),
            Err(TryLockError::Error(error)) => Err(error.into()),
            Err(TryLockError::WouldBlock) => Err(Error::Conflict(format!(
                "another emend is already serving {}; stop it first",
                folder.join(FILE_NAME).display()
            ))),
        }
    }
}

/// SQLite lets a busy process take the write lock again and again while another one sleeps.
/// Whoever waits for that lock holds this one, so processes take turns.
pub struct Turnstile(File);

impl Turnstile {
    pub fn open(folder: &Path) -> Result<Turnstile> {
        open(folder, "emend.write-lock").map(Turnstile)
    }

    /// Runs `attempt` in this process's turn, and again for as long as the database is locked.
    /// The thread sleeps in between.
    pub async fn pass<T>(&self, mut attempt: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        let mut tries = 0..TRIES;
        let mut pause = || tries.next().map(|_| std::thread::sleep(PAUSE)).ok_or(Error::Locked);
        loop {
            match self.0.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => pause()?,
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        let outcome = loop {
            match attempt().await {
                Err(Error::Locked) if pause().is_ok() => {}
                outcome => break outcome,
            }
        };
        self.0.unlock()?;
        outcome
    }
}

fn open(folder: &Path, name: &str) -> Result<File> {
    fs::create_dir_all(folder)
        .and_then(|()| File::options().create(true).append(true).open(folder.join(name)))
        .map_err(|cause| {
            Error::Storage(format!(
                "cannot write to {}: {cause}; make it writable, or set `output_annotation_dir` to a folder that is",
                folder.display()
            ))
        })
}
