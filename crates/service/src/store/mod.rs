//! All SQL, a file for each subject. Functions that write take the [`Db`] that [`Store::write`]
//! lends; functions that only read take any [`Reader`].
//!
//! A query may hold several statements, which saves trips to the connection's thread. Those must
//! name their parameters `$1`, `$2`: sqlx miscounts `?1` where a statement leaves a number out.
//!
//! SQLite compiles a statement anew for each run if its plan may depend on a parameter's value, as
//! with `user_id = $1` or `LIMIT $1`. Statements that run often hide the value by writing `+$1`.

pub mod credentials;
pub mod export;
pub mod figures;
mod files;
pub mod import;
pub mod links;
pub mod listing;
mod locks;
mod lookups;
pub mod own_work;
pub mod queue;
pub mod reviews;
pub mod revisions;
pub mod search;
pub mod traces;
pub mod users;
pub mod work;
mod writer;

use std::path::Path;
use std::time::Duration;

use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqlitePool};

pub use locks::Serving;
pub use sqlx::{SqliteConnection as Db, SqliteExecutor as Reader};

use crate::{Error, Result};
use files::OpenFiles;
use locks::Turnstile;
use lookups::Lookups;
use writer::Writer;

const FILE_NAME: &str = "emend.db";
const READERS: u32 = 6;

pub struct Store {
    readers: SqlitePool,
    pub lookups: Lookups,
    writer: Writer,
}

impl Store {
    /// Opens the database in `folder`, making both if need be, and brings it up to date.
    pub async fn open(folder: &Path) -> Result<Store> {
        let turnstile = Turnstile::open(folder)?;
        let path = folder.join(FILE_NAME);
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .busy_timeout(Duration::from_secs(30))
            .pragma("temp_store", "MEMORY")
            .disable_statement_logging();
        let db = (turnstile.pass(async || migrated(options.clone()).await).await)
            .map_err(|cause| Error::Storage(format!("{}: {cause}", path.display())))?;
        let options = options.read_only(true);
        let pool = SqlitePoolOptions::new().max_connections(READERS).test_before_acquire(false);
        Ok(Store {
            lookups: Lookups::start(&options).await?,
            readers: pool.connect_lazy_with(options),
            writer: Writer::start(db, turnstile, OpenFiles::new(&path))?,
        })
    }

    /// Connections that see what is committed. Keep a transaction on one short: the write-ahead
    /// log grows for as long as it lasts.
    pub fn read(&self) -> &SqlitePool {
        &self.readers
    }

    /// Queues `work` to run with the write lock held. It happens whole or not at all, and `Ok`
    /// means that it is synced to disk. Everyone waits for it, so compute beforehand.
    pub fn write<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> BoxFuture<'static, Result<T>> {
        self.writer.write(work)
    }

    /// Writes a consistent copy to `path`, which must be empty or absent.
    pub async fn copy_to(&self, path: &Path) -> Result<()> {
        let path = path.to_str().ok_or_else(|| Error::Invalid("the path is not UTF-8".into()))?;
        sqlx::query("VACUUM INTO $1").bind(path).execute(self.read()).await?;
        Ok(())
    }

    /// The last connection to close folds the log into the database file, and only a writer can.
    pub async fn close(&self) {
        self.readers.close().await;
        self.lookups.close().await;
        self.writer.close().await;
    }
}

/// The writer's connection. It leaves waiting for the lock to the turnstile.
async fn migrated(options: SqliteConnectOptions) -> Result<Db> {
    let mut db = options
        .create_if_missing(true)
        .busy_timeout(Duration::ZERO)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .pragma("cache_size", "-8000")
        .pragma("wal_autocheckpoint", "4000")
        .pragma("journal_size_limit", "33554432")
        .connect()
        .await?;
    let Err(error) = sqlx::migrate!("../../migrations").run(&mut db).await else { return Ok(db) };
    db.close().await?;
    Err(match error {
        MigrateError::VersionMissing(_) => Error::Storage(format!(
            "this database was written by a newer version of emend than {}; upgrade emend to open it",
            env!("CARGO_PKG_VERSION")
        )),
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
        error => Error::internal(error),
    })
}

/// Reads an enum that is stored under its name in the API, such as a role or a verdict.
pub fn variant<T: DeserializeOwned>(name: &str) -> Result<T> {
    T::deserialize(StrDeserializer::<serde_json::Error>::new(name)).map_err(Error::from)
}
