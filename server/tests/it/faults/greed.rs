//! One client that takes more than its share, while others save.

use std::fs;
use std::io::{Read, Write};
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::size;
use super::writers::{Run, Writers};
use crate::support::{App, Project, traces};

const MB: usize = 1 << 20;
const AUDIT: &str = "/admin/export/trajectory_correction/trajectory_corrections.json";
/// The log is cut back to 32 MB, and grows by what is written while a checkpoint is held up.
const LOG_MB: usize = 64;

/// Four small traces, and `big`, whose one action is `text`.
fn with_big_trace(text: &str) -> App {
    App::start(
        "",
        &format!("{}{}\n", traces(4), json!({"id": "big", "task": "Task", "steps": [text]})),
    )
}

/// Made-up words that differ with the seed. The quick run has one long word, which is soon counted.
fn words(seed: usize, bytes: usize) -> String {
    let (mut rng, letters) = (StdRng::seed_from_u64(seed as u64), size(12, 14));
    (0..bytes).map(|_| char::from(b"etaoinshrdlu  "[rng.random_range(0..letters)])).collect()
}

fn log_mb(app: &App) -> usize {
    fs::metadata(app.project.path("annotation_output/emend.db-wal")).unwrap().len() as usize / MB
}

fn peak_memory_mb(app: &App) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", app.process.id())).unwrap();
    let kilobytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    kilobytes.parse::<usize>().unwrap() / 1024
}

#[track_caller]
fn assert_bounded(what: &str, app: &App, others: &Run, log: usize, memory_limit: usize) {
    let (memory, Run { acknowledged, slowest, .. }) = (peak_memory_mb(app), others);
    println!(
        "{what}: {memory} MB of memory and {log} MB of log at most; {acknowledged} other saves, the slowest in {slowest:.0?}"
    );
    assert!(log <= LOG_MB && memory <= memory_limit);
}

#[test]
fn stalled_downloads_do_not_keep_the_log_from_being_reused() {
    let (mut app, count) = (App::start("", &traces(4)), size(16, 200));
    let long = |number| json!({"id": format!("long{number}"), "task": "Task", "steps": ["a", "x".repeat(MB / 2)]});
    let file = String::from_iter((0..count).map(|number| format!("{}\n", long(number))));
    app.admin().send("POST", "/api/v1/traces", &[], file.as_bytes()).ok();
    (0..count).for_each(|number| drop(app.admin().submit(&format!("long{number}"), Some("b"))));

    let stalled = [(); 8].map(|()| app.admin().begin(&format!("GET {AUDIT}"), 0));
    stalled.iter().for_each(|mut socket| socket.read_exact(&mut [0]).unwrap());
    let mut log = 0;
    let run = Writers::new(&app, 4).undisturbed(&mut app, |app, progress| {
        for _ in 0..size(2, 100) {
            progress.wait_for(size(20, 300));
            log = log.max(log_mb(app));
        }
    });
    assert_bounded("8 stalled downloads", &app, &run, log, 400);
    // A reader that still saw an old state would keep this from starting the log afresh.
    app.project.sql("PRAGMA wal_checkpoint(TRUNCATE)");
    assert_eq!(log_mb(&app), 0);
}

#[test]
fn dropped_uploads_leave_nothing_behind() {
    let (mut app, rounds) = (App::start("", &traces(4)), size(4, 200));
    let half = super::traces_named("half", size(2_000, 40_000));
    let run = Writers::new(&app, 4).undisturbed(&mut app, |app, _| {
        for request in
            ["POST /api/v1/traces", "PUT /api/v1/traces/t1/correction"].repeat(rounds / 2)
        {
            let mut socket = app.admin().begin(request, 2 * half.len());
            socket.write_all(half.as_bytes()).unwrap();
            socket.shutdown(std::net::Shutdown::Write).unwrap();
            assert!(std::io::read_to_string(socket).unwrap().starts_with("HTTP/1.1 400"));
        }
    });
    assert_eq!(app.admin().get("/api/v1/stats").ok()["traces"], 4);
    let what = format!("{rounds} uploads dropped after {} MB", half.len() / MB);
    assert_bounded(&what, &app, &run, log_mb(&app), 200);
}

/// The quick run's texts differ so much in length that their distance is not even tried.
#[test]
fn rewrites_of_the_largest_field_are_saved_and_submitted() {
    let (mut app, mut log) = (with_big_trace(&words(0, size(MB / 4, 8 * MB))), 0);
    let (rewriter, drafts) = (app.annotator("rewriter"), size(1, 100));
    let texts = [1, 2].map(|seed| words(seed, size(MB, 8 * MB)));
    let run = Writers::new(&app, 4).undisturbed(&mut app, |app, _| {
        for text in texts.iter().cycle().take(drafts) {
            rewriter.draft("big", text);
            log = log.max(log_mb(app));
        }
        for text in texts.iter().take(size(1, 2)) {
            let started = Instant::now();
            assert_eq!(rewriter.submit("big", Some(text))["submitted"], true);
            println!(
                "a rewrite of {} MB was submitted in {:.1?}",
                text.len() / MB,
                started.elapsed()
            );
        }
    });
    assert_bounded(&format!("{drafts} rewrites as drafts, and those"), &app, &run, log, 800);

    app.project.run(&["export", "--format", "trajectory_correction", "--output", "out"]).ok();
    let audit = app.project.read("out/trajectory_corrections.json");
    assert_eq!(audit.matches("\"edit_distance_is_upper_bound\":true").count(), 1);
    assert!(audit.contains(&texts[size(0, 1)]));
}

#[test]
fn small_saves_that_are_sent_at_once_hold_one_large_trace_in_memory() {
    let app = with_big_trace(&"x".repeat(7 * MB));
    let (annotator, before) = (app.annotator("sender"), peak_memory_mb(&app));
    let save =
        || annotator.put("/api/v1/traces/big/correction", json!({"base_revision": 0})).status;
    let statuses = std::thread::scope(|scope| {
        let saves = Vec::from_iter((0..40).map(|_| scope.spawn(save)));
        Vec::from_iter(saves.into_iter().map(|save| save.join().unwrap()))
    });
    assert_eq!(statuses.iter().filter(|status| **status == 200).count(), 1);
    // All of them together would take 280 MB.
    assert!(peak_memory_mb(&app) < before + 150, "{before}, then {}", peak_memory_mb(&app));
}

/// Shells and systemd start a program with room for 1,024 files, and a browser keeps up to six
/// connections open.
#[test]
fn idle_connections_do_not_use_up_the_files_that_a_process_starts_with() {
    let project = Project::new("", &traces(1));
    let command = project.limited("ulimit -S -n 64", &["start", "-p", "0"]);
    let app = App::launch(project, command);
    let idle = Vec::from_iter((0..100).map(|_| app.admin().begin("GET /healthz", 0)));
    for mut socket in &idle {
        socket.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        socket.read_exact(&mut [0]).unwrap();
    }
    app.admin().submit("t1", Some("pwd"));
}
