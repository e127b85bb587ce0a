//! Downloads that are large, slow or broken.

use std::io::{Read, Write};
use std::net::TcpStream;

use flate2::read::GzDecoder;

use super::*;

const AUDIT: &str = "/admin/export/trajectory_correction/trajectory_corrections.json";
const LONG_TRACES: usize = 16;

/// Its audit trail is more than sockets and the server's own buffers hold together.
fn large() -> App {
    let trace = |number| json!({"id": format!("t{number}"), "task": "Task", "steps": ["a", "x".repeat(600_000)]});
    let app = App::start(
        "",
        &String::from_iter((1..=LONG_TRACES).map(|number| format!("{}\n", trace(number)))),
    );
    (1..=LONG_TRACES)
        .for_each(|number| drop(app.annotator("a").submit(&format!("t{number}"), Some("first"))));
    app
}

/// Reads the reply's head and no more. HTTP/1.0 keeps the body in one piece.
fn begin(app: &App, path: &str, headers: &str) -> (TcpStream, String) {
    let mut socket = TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
    let (name, token) = &app.admin().headers[0];
    write!(socket, "GET {path} HTTP/1.0\r\n{name}: {token}\r\n{headers}\r\n").unwrap();
    let (mut head, mut byte) = (String::new(), [0]);
    while !head.ends_with("\r\n\r\n") {
        socket.read_exact(&mut byte).unwrap();
        head.push(byte[0].into());
    }
    (socket, head)
}

#[test]
fn stalled_downloads_hold_up_nobody_and_keep_the_state_that_they_began_with() {
    let app = large();
    // More than the store has connections.
    let mut stalled: Vec<_> = (0..7).map(|_| begin(&app, AUDIT, "").0).collect();
    let last = format!("t{LONG_TRACES}");
    app.annotator("a").submit(&last, Some("second"));
    app.annotator("b").submit(&last, None);
    let review = json!({"annotator": "a", "revision": 1, "verdict": "rejected"});
    app.reviewer().post(&format!("/api/v1/traces/t{}/reviews", LONG_TRACES - 1), review).ok();

    let body = std::io::read_to_string(stalled.remove(0)).unwrap();
    assert_eq!(body.matches("\"edited_text\":\"first\"").count(), LONG_TRACES);
    assert!(!body.contains("rejected") && body.ends_with("\"n_unedited\":0}\n"));
}

#[test]
fn a_file_that_leaves_the_page_cache_while_it_is_written_is_whole() {
    let app = large();
    app.project.run(&["export", "--format", "trajectory_correction", "--output", "out"]).ok();
    let written = app.project.read("out/trajectory_corrections.json");
    assert!(written.len() > 18 << 20);
    assert!(written == std::io::read_to_string(begin(&app, AUDIT, "").0).unwrap());
}

#[cfg(unix)]
#[test]
fn an_export_that_is_told_to_stop_leaves_no_partial_files() {
    let app = large();
    fs::create_dir(app.project.path("out")).unwrap();
    let mut export = app.project.command(&["export", "--output", "out"]).spawn().unwrap();
    while names_in(&app, "out").is_empty() && export.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    if export.try_wait().unwrap().is_none() {
        std::process::Command::new("kill").arg(export.id().to_string()).status().unwrap();
    }
    assert!(export.wait().unwrap().code().is_some());
    assert!(names_in(&app, "out").iter().all(|name| !name.starts_with(".partial")));
}

#[test]
fn a_download_is_compressed_if_the_client_accepts_it() {
    let app = worked();
    let (socket, head) = begin(&app, AUDIT, "accept-encoding: gzip\r\n");
    assert!(head.contains("content-encoding: gzip"), "{head}");
    assert_eq!(
        std::io::read_to_string(GzDecoder::new(socket)).unwrap(),
        app.admin().get(AUDIT).body
    );
}

#[test]
fn an_export_that_fails_half_way_does_so_visibly_and_leaves_the_earlier_files() {
    let mut app = App::start(
        "",
        &format!(
            "{}{}\n",
            traces(1),
            json!({"id": "bad", "task": "Task", "steps": ["a", "DAMAGE"]})
        ),
    );
    for id in ["t1", "bad"] {
        app.annotator("a").submit(id, Some("fixed()"));
    }
    app.admin();
    app.kill();
    app.project.run(&["export", "--format", "trl", "--output", "out"]).ok();
    let (names, before) = (names_in(&app, "out"), app.project.read("out/sft.jsonl"));

    let database = app.project.path("annotation_output/emend.db");
    let mut bytes = fs::read(&database).unwrap();
    while let Some(at) = bytes.windows(7).position(|window| window == b"\"DAMAGE") {
        bytes[at] = b' ';
    }
    fs::write(database, bytes).unwrap();

    let message = app.project.run(&["export", "--format", "trl", "--output", "out"]).failed();
    assert!(message.contains("trace 2, in import order, cannot be exported"), "{message}");
    assert_eq!((names_in(&app, "out"), app.project.read("out/sft.jsonl")), (names, before));
    app.restart();
    for encoding in ["identity", "gzip"] {
        assert!(app.admin().try_send("GET", AUDIT, &[("accept-encoding", encoding)], b"").is_err());
    }
}
