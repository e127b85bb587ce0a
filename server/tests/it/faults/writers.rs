//! People who save without pause, and remember what they were told.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{App, Client, Reply};

const PEOPLE: [&str; 4] = ["a", "b", "c", "d"];

/// One for each of the traces `t1` and so on. A save's text is its revision, and every second
/// one is submitted.
pub struct Writers(Vec<Writer>);

struct Writer {
    person: &'static str,
    id: String,
    revision: u64,
}

/// What became of the saves of one run.
#[derive(Default)]
pub struct Run {
    pub acknowledged: usize,
    pub slowest: Duration,
    /// A writer stops at the first save that is refused, or whose connection breaks (`None`).
    pub failures: Vec<Option<Reply>>,
}

pub struct Progress {
    saves: AtomicUsize,
    writing: AtomicUsize,
    stop: AtomicBool,
}

impl Progress {
    /// Returns after that many more saves, or when no writer is left.
    pub fn wait_for(&self, saves: usize) {
        let goal = self.saves.load(Relaxed).saturating_add(saves);
        while self.saves.load(Relaxed) < goal && !self.is_over() {
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn is_over(&self) -> bool {
        self.writing.load(Relaxed) == 0
    }
}

/// Stops the writers also if the test panics.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Writers {
    pub fn new(app: &App, count: usize) -> Writers {
        let writer = |(number, person)| {
            app.annotator(person);
            Writer { person, id: format!("t{number}"), revision: 0 }
        };
        Writers((1..=count).zip(PEOPLE.into_iter().cycle()).map(writer).collect())
    }

    /// They save for as long as `meanwhile` runs.
    pub fn run(&mut self, app: &mut App, meanwhile: impl FnOnce(&mut App, &Progress)) -> Run {
        let progress =
            &Progress { saves: 0.into(), writing: self.0.len().into(), stop: false.into() };
        thread::scope(|scope| {
            let stop = Stop(&progress.stop);
            let threads = Vec::from_iter(self.0.iter_mut().map(|writer| {
                let client = app.annotator(writer.person);
                scope.spawn(move || writer.save_on(&client, progress))
            }));
            meanwhile(app, progress);
            drop(stop);
            let runs = threads.into_iter().map(|thread| thread.join().unwrap());
            runs.fold(Run::default(), |mut all, run| {
                all.acknowledged += run.acknowledged;
                all.slowest = all.slowest.max(run.slowest);
                all.failures.extend(run.failures);
                all
            })
        })
    }

    /// As [`Writers::run`], where no save may fail.
    #[track_caller]
    pub fn undisturbed(&mut self, app: &mut App, by: impl FnOnce(&mut App, &Progress)) -> Run {
        let run = self.run(app, |app, progress| {
            by(app, progress);
            progress.wait_for(10);
        });
        assert!(run.failures.is_empty(), "{:?}", run.failures);
        self.assert_kept(app);
        run
    }

    /// Every acknowledged save is there. One more may be, whose reply was lost.
    #[track_caller]
    pub fn assert_kept(&mut self, app: &App) {
        for Writer { person, id, revision } in &mut self.0 {
            let state = app.annotator(person).correction(id);
            let stored = state["revision"].as_u64().unwrap();
            assert!(
                (*revision..=*revision + 1).contains(&stored),
                "{id}: {stored}, not {revision}"
            );
            assert_eq!(state["edits"][0]["text"].as_str().unwrap_or("0"), stored.to_string());
            *revision = stored;
        }
        let submitted: u64 = self.0.iter().map(|writer| writer.revision / 2).sum();
        let versions = app.project.sql(
            "SELECT count(*) FROM submissions
             WHERE correction ->> '$.edits[0].text' = revision || ''",
        );
        assert_eq!(versions, [submitted.to_string()]);
    }
}

impl Writer {
    fn save_on(&mut self, client: &Client, progress: &Progress) -> Run {
        let (path, mut run) = (Client::trace_path(&self.id, "/correction"), Run::default());
        while !progress.stop.load(Relaxed) && run.failures.is_empty() {
            let (base, started) = (self.revision, Instant::now());
            let edit = json!({"step_index": 0, "field": "action", "text": (base + 1).to_string()});
            let save = json!({"base_revision": base, "submit": base % 2 == 1, "edits": [edit]});
            match client.try_send("PUT", &path, &[], save.to_string().as_bytes()) {
                Ok(reply) if reply.status == 200 => {
                    self.revision += 1;
                    run.acknowledged += 1;
                    run.slowest = run.slowest.max(started.elapsed());
                    progress.saves.fetch_add(1, Relaxed);
                }
                failure => run.failures.push(failure.ok()),
            }
        }
        progress.writing.fetch_sub(1, Relaxed);
        run
    }
}
