//! The import rules, through `start`, `import`, `inspect` and uploads.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{App, Client, Project, Reply, traces};

fn line(id: &str, action: &str) -> String {
    format!("{}\n", json!({"id": id, "task": "Do it.", "steps": [action]}))
}

fn action(app: &App, id: &str) -> Value {
    app.admin().get(&Client::trace_path(id, "")).ok()["steps"][0].take()
}

fn upload(client: &Client, query: &str, body: impl AsRef<[u8]>) -> Reply {
    client.send("POST", &format!("/api/v1/traces{query}"), &[], body.as_ref())
}

/// Gives the counts and the notes.
fn import(project: &Project, file: &str, text: &str) -> (String, String) {
    project.write(file, text);
    let output = project.run(&["import", file]);
    (output.stdout.trim().replace("Traces: ", ""), output.stderr)
}

fn new_id(note: &str) -> &str {
    note.trim().rsplit('"').nth(1).unwrap()
}

#[test]
fn importing_twice_changes_nothing() {
    let app = App::start("", &traces(3));
    app.annotator("a").submit("t1", Some("fixed"));
    let twice = [
        line("x", "one"),
        line("x", "two"),
        line("x", "one"),
        r#"{"task": "No id.", "steps": []}"#.into(),
    ]
    .concat();
    let (counts, notes) = import(&app.project, "more.jsonl", &twice);
    assert_eq!(counts, "3 added (1 under a new id), 0 replaced, 1 unchanged, 0 refused");
    assert!(notes.starts_with(r#"note: more.jsonl:2: the id "x" is used twice"#), "{notes}");
    for (file, text, unchanged) in [("more.jsonl", twice, 4), ("traces.jsonl", traces(3), 3)] {
        let counts = format!("0 added, 0 replaced, {unchanged} unchanged, 0 refused");
        assert_eq!(import(&app.project, file, &text), (counts, String::new()));
    }
    assert_eq!([action(&app, "x"), action(&app, new_id(&notes))], ["one", "two"]);
    assert_eq!(app.annotator("a").correction("t1")["edits"][0]["text"], "fixed");
}

#[test]
fn new_content_replaces_only_what_nobody_was_handed_and_only_from_its_own_file() {
    let app = App::start("", &(line("handed", "old") + &line("free", "old")));
    assert_eq!(app.annotator("a").next().unwrap(), "handed");

    let (counts, notes) =
        import(&app.project, "traces.jsonl", &(line("free", "new") + &line("handed", "new")));
    assert_eq!(counts, "1 added (1 under a new id), 1 replaced, 0 unchanged, 0 refused");
    assert!(notes.contains(r#"traces.jsonl:1: "free" has changed"#), "{notes}");
    assert_eq!(
        ["free", "handed", new_id(&notes)].map(|id| action(&app, id)),
        ["new", "old", "new"]
    );

    let (_, notes) = import(&app.project, "other.jsonl", &line("free", "other"));
    assert!(notes.contains("from another file"), "{notes}");
    assert_eq!(["free", new_id(&notes)].map(|id| action(&app, id)), ["new", "other"]);
}

#[test]
fn a_restart_reads_a_file_again_only_if_it_or_the_mapping_changed() {
    let text = |task: &str| format!(r#"{{"id": "t", "goal": "{task}", "steps": ["ls"]}}"#);
    let mut app = App::start("", &text("First"));
    let read = |app: &App| app.admin().get("/api/v1/traces/t").body;
    let path = app.project.path("traces.jsonl");
    let modified = path.metadata().unwrap().modified().unwrap();
    app.project.write("traces.jsonl", text("Other"));
    File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    app.restart();
    assert!(read(&app).contains("First"));

    app.project.configure("item_properties: {text_key: goal}");
    app.restart();
    assert!(read(&app).contains(r#""task":"Other""#));
    app.project.write("traces.jsonl", text("A third"));
    app.restart();
    assert!(read(&app).contains(r#""task":"A third""#));
}

#[test]
fn a_killed_import_is_completed_by_the_next() {
    let app = App::start("", &traces(1));
    app.project.write("big.jsonl", traces(6000));
    let (admin, annotator) = (app.admin(), app.annotator("a"));
    let mut command = app.project.command(&["import", "big.jsonl"]);
    let mut import = command.stdout(Stdio::null()).spawn().unwrap();
    while admin.get("/api/v1/traces/t2").status == 404 && import.try_wait().unwrap().is_none() {}
    annotator.submit("t2", Some("saved meanwhile"));
    import.kill().unwrap();
    import.wait().unwrap();

    assert!(app.project.run(&["import", "big.jsonl"]).ok().ends_with(" 0 refused\n"));
    let counts = app.project.run(&["import", "big.jsonl"]).ok();
    assert_eq!(counts, "Traces: 0 added, 0 replaced, 6000 unchanged, 0 refused\n");
    assert_eq!(admin.get("/api/v1/stats").ok()["traces"], 6000);
    assert_eq!(annotator.correction("t2")["edits"][0]["text"], "saved meanwhile");
}

#[test]
fn a_bad_line_is_named_and_the_server_starts_with_the_others() {
    let mut app = App::start("", &(traces(2) + r#"{"id": "t3", "ste"#));
    assert!(app.log().contains("traces.jsonl:3: not valid JSON"), "{}", app.log());
    assert_eq!(app.admin().get("/api/v1/traces/t2").status, 200);
    app.restart();
    assert!(app.log().contains("1 of its records were refused"), "{}", app.log());
    assert!(app.project.run(&["import", "traces.jsonl"]).failed().contains("traces.jsonl:3: "));

    let message = Project::new("", r#"{"moves": 1}"#).run(&["start", "-p", "0"]).failed();
    assert!(message.contains("no trace could be read\ntraces.jsonl:1: "), "{message}");
}

#[test]
fn many_lines_of_no_known_format_get_one_piece_of_advice_and_a_count() {
    let (counts, problems) =
        import(&Project::new("", ""), "a.jsonl", &"{\"moves\": 1}\n".repeat(25));
    assert_eq!(counts, "0 added, 0 replaced, 0 unchanged, 25 refused");
    assert_eq!(problems.matches("steps_key").count(), 1, "{problems}");
    assert!(problems.contains("a.jsonl:20: ") && problems.contains("and 5 more"), "{problems}");
}

#[test]
fn a_key_that_the_traces_lack_is_reported() {
    let project = Project::new("item_properties: {id_key: ID}", "");
    let (_, notes) = import(&project, "a.json", r#"{"steps": ["ls"]}"#);
    assert!(notes.contains("has no task") && notes.contains("there is no `ID`"), "{notes}");
}

#[test]
fn what_may_be_misread_is_reported() {
    let steps = r#"{"task": "Go.", "steps": [{"description": "ls"}]}"#;
    let roles = r#"[{"role": "user", "content": "Go."}, {"role": "planner", "content": "ls"}]"#;
    let (_, notes) = import(&Project::new("", ""), "a.jsonl", &format!("{steps}\n{roles}"));
    assert!(notes.contains("has no step with `action`"), "{notes}");
    assert!(notes.contains("the unknown role `planner`"), "{notes}");
}

#[test]
fn what_a_new_version_of_a_trace_lacks_is_reported() {
    let project = Project::new("", "");
    import(&project, "a.jsonl", &line("a", "ls"));
    let (counts, notes) = import(&project, "a.jsonl", r#"{"id": "a", "steps": ["ls"]}"#);
    assert!(counts.contains("1 replaced") && notes.contains("has no task"), "{notes}");
}

#[test]
fn odd_ids_open_save_and_export() {
    let ids = ["a/b c?d#e", "追跡-1"];
    let app = App::start(
        "",
        &(line(ids[0], "ls") + &line(ids[1], "ls") + r#"{"id": 7, "score": NaN, "steps": ["ls"]}"#),
    );
    for id in [ids[0], ids[1], "7"] {
        app.annotator("a").submit(id, Some("pwd"));
    }
    let lines = app.admin().get("/admin/export/trajectory_correction/trajectory_sft.jsonl").body;
    let id = |line| serde_json::from_str::<Value>(line).unwrap()["trace_id"].take();
    assert_eq!(lines.lines().map(id).collect::<Vec<_>>(), [ids[0], ids[1], "7"]);
}

#[test]
fn start_on_a_trace_file_writes_a_config_and_serves_it() {
    let project = Project::empty();
    project.write("runs/my traces.jsonl", traces(1));
    let app = App::serve(project, &["runs/my traces.jsonl"]);
    assert!(app.project.read("runs/config.yaml").contains("editable_fields: [action]"));
    assert!(app.log().contains("Traces: 1 added"), "{}", app.log());
}

#[test]
fn inspect_needs_no_project() {
    let project = Project::empty();
    project.write("a.jsonl", traces(2) + "oops");
    let found: Value =
        serde_json::from_str(&project.run(&["inspect", "a.jsonl", "--json"]).ok()).unwrap();
    let problems = ["a.jsonl:3: not valid JSON: value expected at column 1"];
    assert_eq!(
        found,
        json!({"format": "flat", "traces": 2, "steps": 4, "tool_calls": 4, "problems": problems})
    );
    assert!(project.feed(&["inspect", "/dev/stdin"], &traces(3)).ok().contains("Traces      3"));
    assert!(project.run(&["inspect", "gone.json"]).failed().starts_with("gone.json: "));
}

#[test]
fn an_upload_reports_what_became_of_each_line() {
    let app = App::start("", &traces(1));
    let mut report = upload(&app.admin(), "?name=new.jsonl", traces(2) + "{").ok();
    assert!(report["problems"].take()[0].as_str().unwrap().starts_with("new.jsonl:3: "));
    assert_eq!(["added", "unchanged", "refused"].map(|key| report[key].take()), [1, 1, 1]);
    assert_eq!(upload(&app.admin(), "?name=new.jsonl", line("t2", "new")).ok()["replaced"], 1);
    for text in ["one", "two"] {
        assert_eq!(upload(&app.admin(), "", line("nameless", text)).ok()["added"], 1);
    }
    assert_eq!(upload(&app.admin(), "", "").error(400), "upload: it holds no traces");
    assert!(upload(&app.admin(), "?format=nope", traces(1)).error(400).contains("unknown format"));
    upload(&app.reviewer(), "", traces(1)).error(403);
}

#[test]
fn a_stalled_dropped_or_oversized_upload_adds_nothing_and_holds_up_nobody() {
    let app = App::start("", &traces(1));
    let admin = app.admin();
    let begin = |bytes| admin.begin("POST /api/v1/traces", bytes);
    let status = |mut stream: TcpStream| {
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    let mut stalled = begin(1000);
    stalled.write_all(line("half", "ls").as_bytes()).unwrap();
    app.annotator("a").submit("t1", Some("saved meanwhile"));
    assert_eq!(upload(&admin, "", traces(2)).ok()["added"], 1);
    stalled.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!([status(stalled), status(begin((1 << 30) + 1))], ["400", "413"]);
    admin.get("/api/v1/traces/half").error(404);
}
