//! Starting, stopping, logging and standing behind a proxy.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{App, PASSWORD, Project, traces};

#[test]
fn with_no_config_the_example_is_offered() {
    let project = Project::empty();
    assert!(project.run(&["start"]).failed().contains("emend start --example"));
    let app = App::serve(project, &["--example"]);
    assert_eq!(app.nobody().get("/healthz").status, 200);
    assert!(app.project.read("emend-example/traces.jsonl").contains("queyr"));
}

#[test]
fn what_stops_a_start_is_named() {
    let mut app = App::start("", &traces(1));
    let port = app.url.rsplit(':').next().unwrap().to_owned();
    let refusal = |project: &Project, args: &[&str], cause: &str| {
        let message = project.run(&[&["start", "-p"], args].concat()).failed();
        assert!(message.contains(cause), "{message}");
    };
    refusal(&app.project, &["0"], "another emend is already serving");

    let other = Project::new("", &traces(1));
    refusal(&other, &[&port], &format!("port {port} on 127.0.0.1 is already in use"));
    refusal(&other, &["0", "--public-url", "example.com/emend"], "should look like https://");
    other.write("annotation_output", "a file in the folder's place");
    refusal(&other, &["0"], "cannot write to");

    let damaged = Project::new("", &traces(1));
    damaged.write("annotation_output/emend.db", "not a database ".repeat(100));
    refusal(&damaged, &["0"], "emend.db: the file is damaged");

    app.kill();
    app.project
        .sql("INSERT INTO _sqlx_migrations VALUES (9999, 'later', '2030-01-01', 1, x'00', 0)");
    refusal(&app.project, &["0"], "written by a newer version of emend");
}

/// Sends the head of a save, and gives the first line of the answer.
fn begin_save(app: &App, length: usize) -> (BufReader<TcpStream>, String) {
    let client = app.annotator("a").with("expect", "100-continue");
    let mut stream = BufReader::new(client.begin("PUT /api/v1/traces/t1/correction", length));
    let line = (&mut stream).lines().next().unwrap().unwrap();
    (stream, line)
}

#[test]
fn a_huge_body_is_refused_unread_and_a_stalled_one_holds_up_nobody() {
    let app = App::start("", &traces(1));
    assert!(begin_save(&app, 65 << 20).1.starts_with("HTTP/1.1 413"));
    let (_stalled, line) = begin_save(&app, 8 << 20);
    assert!(line.starts_with("HTTP/1.1 100"));
    app.annotator("b").draft("t1", &"x".repeat(1 << 20));
    app.annotator("a").draft("t1", "small");
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_save_finish_and_leaves_one_file() {
    let mut app = App::start("", &traces(1));
    let body = json!({"base_revision": 0, "submit": true}).to_string();
    let (mut stream, _) = begin_save(&app, body.len());
    crate::support::signal("TERM", &app.process);
    while !app.log().contains("stopping") {
        assert!(app.process.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    stream.get_mut().write_all(body.as_bytes()).unwrap();
    assert!(stream.lines().any(|line| line.unwrap().contains("\"submitted\":true")));
    assert!(app.process.wait().unwrap().success());
    assert!(!app.project.path("annotation_output/emend.db-wal").exists());
}

#[test]
fn neither_the_log_nor_the_database_holds_a_secret() {
    let mut app = App::serve(Project::new("", &traces(1)), &["--log-json", "--log-level", "debug"]);
    let admin = app.admin();
    let link = admin.post("/api/v1/invitations", json!({"role": "annotator"})).ok();
    let path = link["url"].as_str().unwrap().strip_prefix(&app.url).unwrap();
    app.nobody().get(path);
    app.nobody().sign_in(PASSWORD, "in the wrong box");
    let cookie = app.nobody().with_session(&app.nobody().sign_in("admin", PASSWORD));
    cookie.submit("t1", Some("private words"));
    app.kill();

    let log = app.log();
    let events: Vec<Value> = log
        .lines()
        .filter(|line| line.starts_with('{'))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        events.iter().any(|event| event["route"] == "/join/{secret}" && event["status"] == 200)
    );
    assert!(events.iter().any(|event| event["message"] == "signed in" && event["user"] == "admin"));
    assert!(!log.contains("private words") && !log.contains("queyr"));
    let files = ["emend.db", "emend.db-wal"]
        .map(|name| std::fs::read(app.project.path("annotation_output").join(name)).unwrap());
    let stored = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(stored.contains("$argon2id$"));
    for secret in [PASSWORD, path, &admin.headers[0].1, &cookie.headers[0].1] {
        let end = &secret[secret.len() - 16..];
        assert!(!log.contains(end) && !stored.contains(end), "{secret}");
    }
}

#[test]
fn a_public_url_shapes_links_cookies_and_compression() {
    let app = App::start("public_url: https://Example.com:443/tools/emend", &traces(1));
    let link = app.admin().post("/tools/emend/api/v1/invitations", json!({"role": "admin"})).ok();
    assert!(link["url"].as_str().unwrap().starts_with("https://example.com/tools/emend/join/"));
    for path in ["/tools/emend", "/tools/emend/", "/"] {
        assert!(app.nobody().get(path).body.contains("action=\"/tools/emend/sign-in\""), "{path}");
    }
    let browser = app.nobody().with("origin", "https://example.com");
    let reply =
        browser.form("/tools/emend/sign-in", &[("username", "admin"), ("password", PASSWORD)]);
    assert_eq!(reply.header("location"), "/tools/emend/");
    assert!(reply.header("set-cookie").contains("Secure; Path=/tools/emend;"));

    let local = app.nobody().with("accept-encoding", "gzip");
    let remote = local.with("x-forwarded-for", "192.0.2.1");
    assert_eq!(local.get("/api/v1/openapi.json").header("content-encoding"), "");
    assert_eq!(remote.get("/api/v1/openapi.json").header("content-encoding"), "gzip");
    assert_eq!(remote.get("/healthz").header("content-encoding"), "");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Project::empty().run(&["completions", shell]).ok().contains("password-stdin"));
    }
}
