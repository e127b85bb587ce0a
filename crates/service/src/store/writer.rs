//! The one connection that writes. Writes that are waiting share a transaction, and so one sync
//! to disk; each but the first has a savepoint, so that it fails alone.

use std::panic::AssertUnwindSafe;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use futures::future::{BoxFuture, LocalBoxFuture};
use futures::{FutureExt, TryStreamExt};
use sqlx::{Connection, Executor};
use tokio::sync::oneshot;

use super::Db;
use super::files::OpenFiles;
use super::locks::Turnstile;
use crate::{Error, Result};

/// A transaction takes on no further write after this long.
const BATCH_TIME: Duration = Duration::from_millis(10);

pub struct Writer(mpsc::Sender<Message>);

enum Message {
    Write(Box<dyn Job>),
    Close(oneshot::Sender<()>),
}

trait Job: Send {
    fn run<'a>(&'a mut self, db: &'a mut Db) -> LocalBoxFuture<'a, Result<()>>;
    /// Answers the caller, given how the job and its transaction ended.
    fn answer(self: Box<Self>, outcome: Result<()>);
}

struct Write<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<F: AsyncFnOnce(&mut Db) -> Result<T> + Send, T: Send> Job for Write<F, T> {
    fn run<'a>(&'a mut self, db: &'a mut Db) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.value = Some(self.work.take().ok_or_else(stopped)?(db).await?);
            Ok(())
        })
    }

    fn answer(self: Box<Self>, outcome: Result<()>) {
        let Write { value, reply, .. } = *self;
        // The caller may have gone away.
        reply.send(outcome.and_then(|()| value.ok_or_else(stopped))).ok();
    }
}

fn stopped() -> Error {
    Error::Storage("the database is closed, so nothing was saved".into())
}

impl Writer {
    pub fn start(db: Db, turnstile: Turnstile, files: OpenFiles) -> Result<Writer> {
        let (sender, messages) = mpsc::channel();
        std::thread::Builder::new()
            .name("writer".into())
            .spawn(move || futures::executor::block_on(serve(db, &turnstile, &files, &messages)))?;
        Ok(Writer(sender))
    }

    pub fn write<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> BoxFuture<'static, Result<T>> {
        let (reply, answer) = oneshot::channel();
        // A closed writer drops the job, which ends `answer`.
        self.0.send(Message::Write(Box::new(Write { work: Some(work), value: None, reply }))).ok();
        answer.map(|answer| answer.unwrap_or_else(|_| Err(stopped()))).boxed()
    }

    /// Finishes the writes that are waiting and closes the connection.
    pub async fn close(&self) {
        let (closed, wait) = oneshot::channel();
        self.0.send(Message::Close(closed)).ok();
        wait.await.ok();
    }
}

async fn serve(
    mut db: Db,
    turnstile: &Turnstile,
    files: &OpenFiles,
    messages: &mpsc::Receiver<Message>,
) {
    let mut next = messages.recv().ok();
    while let Some(Message::Write(job)) = next {
        next =
            batch(&mut db, turnstile, files, job, messages).await.or_else(|| messages.recv().ok());
    }
    db.close().await.ok();
    if let Some(Message::Close(closed)) = next {
        closed.send(()).ok();
    }
}

/// Commits `job` and those that wait behind it. Returns a message that it took and did not handle.
async fn batch(
    db: &mut Db,
    turnstile: &Turnstile,
    files: &OpenFiles,
    mut job: Box<dyn Job>,
    messages: &mpsc::Receiver<Message>,
) -> Option<Message> {
    if let Err(error) = begin(db, turnstile, files).await {
        // Those behind it have been waiting for the same lock.
        loop {
            job.answer(Err(error.clone()));
            match messages.try_recv().ok() {
                Some(Message::Write(waiting)) => job = waiting,
                next => return next,
            }
        }
    }
    let started = Instant::now();
    let mut ran = Vec::new();
    let (committed, next) = loop {
        let outcome = AssertUnwindSafe(job.run(db)).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("a write panicked")));
        // The first fails with the whole transaction, which holds nothing else. On a full disk
        // SQLite may have rolled that back for a later one too, savepoint and all.
        let lost = match &outcome {
            Err(error) if ran.is_empty() || execute(db, "ROLLBACK TO job").await.is_err() => {
                Some(error.clone())
            }
            _ => None,
        };
        ran.push((job, outcome));
        if let Some(error) = lost {
            break (Err(error), None);
        }
        match messages.try_recv().ok() {
            Some(Message::Write(waiting)) if started.elapsed() < BATCH_TIME => {
                // Savepoints nest: a rollback goes to the latest, and the commit releases them all.
                if let Err(error) = execute(db, "SAVEPOINT job").await {
                    break (Err(error), Some(Message::Write(waiting)));
                }
                job = waiting;
            }
            next => break (execute(db, "COMMIT").await, next),
        }
    };
    if committed.is_err() {
        execute(db, "ROLLBACK").await.ok();
    }
    for (job, outcome) in ran {
        job.answer(committed.clone().and(outcome));
    }
    next
}

async fn begin(db: &mut Db, turnstile: &Turnstile, files: &OpenFiles) -> Result<()> {
    files.check_in_place()?;
    turnstile.pass(async || execute(db, "BEGIN IMMEDIATE").await).await
}

/// Runs one statement. sqlx's `execute` would sleep a second time, to hear that no other follows.
async fn execute(db: &mut Db, sql: &'static str) -> Result<()> {
    db.execute_many(sqlx::query(sql)).try_next().await?.ok_or(sqlx::Error::WorkerCrashed)?;
    Ok(())
}
