//! Input far past each limit, refused by the real binary with little memory to spare.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{App, Project, traces};

const MEMORY_KB: usize = 400 << 10;
const MB: usize = 1 << 20;

/// Gzip members that follow each other unpack to one text, so a huge one is cheap to make.
fn packed(start: &str, filler: &str, megabytes: usize, end: &str) -> Vec<u8> {
    let gzip = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    [gzip(start), gzip(&filler.repeat(MB / filler.len())).repeat(megabytes), gzip(end)].concat()
}

/// What `emend import` prints when its heap is capped.
fn import(file: Vec<u8>) -> String {
    let project = Project::new("", "");
    project.write("big.gz", file);
    let output = (project.limited(&format!("ulimit -d {MEMORY_KB}"), &["import", "big.gz"]))
        .env("TOKIO_WORKER_THREADS", "2")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert_eq!(output.status.code(), Some(1), "{printed}");
    printed
}

#[test]
fn a_record_past_a_limit_is_refused_and_the_next_one_loads() {
    let cases = [
        (r#"{"steps": [""#, "x", 9, r#""]}"#, "limit of 8 MB a field"),
        (r#"{"steps": [""#, "x", 450, r#""]}"#, "limit of 64 MB a trace"),
        (r#"{"steps": ["#, "1,", 4, "1]}", "limit is 10000 steps a trace"),
        (r#"{"steps": ["#, "1,", 20, "1]}", "keys and values a trace"),
        (r#"{"steps": "#, "[", 4, "", "nested deeper than the limit of 128"),
    ];
    for (start, filler, megabytes, end, cause) in cases {
        let printed = import(packed(start, filler, megabytes, &format!("{end}\n{}", traces(1))));
        assert!(printed.starts_with("big.gz:1: ") && printed.contains(cause), "{printed}");
        assert!(printed.contains("Traces: 1 added"), "{printed}");
    }
}

#[test]
fn a_cell_or_a_line_of_text_with_no_end_is_refused() {
    for start in [
        "id,steps\n1,\"",
        "Question: Who?\nThought 1: Look.\nAction 1: Search[who]\nObservation 1: ",
    ] {
        let printed = import(packed(start, "x", 1000, ""));
        assert!(
            printed.contains("limit of 64 MB a trace") && printed.contains("0 added"),
            "{printed}"
        );
    }
}

#[test]
fn an_upload_is_held_to_its_limit_after_decompression() {
    let app = App::start("", &traces(1));
    let reply = app.admin().send("POST", "/api/v1/traces", &[], &packed(&traces(2), " ", 1025, ""));
    assert!(reply.error(413).contains("unpacks to more than the limit of 1 GB"));
    app.admin().get("/api/v1/traces/t2").error(404);
}
