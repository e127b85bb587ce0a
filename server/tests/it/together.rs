//! Saves that are written in one batch fare as they would one after another.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{App, Client, Reply, traces};

/// Sends `(person, trace, body)` while writes are held up, so that they meet. Another save goes
/// ahead, as the first to arrive is a batch of its own.
fn together<const N: usize>(app: &App, saves: [(&str, &str, Value); N]) -> [Reply; N] {
    let ahead = app.annotator("ahead");
    let saves = saves.map(|(person, id, body)| (app.annotator(person), id, body));
    let (held, pause) = (app.project.hold_writes(), || thread::sleep(Duration::from_millis(200)));
    thread::scope(|scope| {
        scope.spawn(|| ahead.draft("t9", "ahead"));
        pause();
        let replies = saves.map(|(client, id, body)| {
            scope.spawn(move || client.put(&Client::trace_path(id, "/correction"), body))
        });
        pause();
        drop(held);
        replies.map(|reply| reply.join().unwrap())
    })
}

fn save(submit: bool, text: &str) -> Value {
    let edit = json!({"step_index": 0, "field": "action", "text": text});
    json!({"base_revision": 0, "submit": submit, "edits": [edit]})
}

fn submitted(replies: &[Reply]) -> usize {
    replies.iter().filter(|reply| reply.ok()["submitted"] == true).count()
}

#[test]
fn each_keeps_its_own_text() {
    let app = App::start("", &traces(9));
    let saves = [
        ("a", "t1", true, "東京 \"quoted\" \\ \0 🌧"),
        ("b", "t1", true, "plain"),
        ("c", "t2", false, "é\n\0"),
        ("d", "t1", false, ""),
        ("a", "t3", false, "again"),
    ];
    together(&app, saves.map(|(person, id, submit, text)| (person, id, save(submit, text))));
    for (person, id, submit, text) in saves {
        let state = app.annotator(person).correction(id);
        assert_eq!(state["edits"][0]["text"], text);
        assert_eq!(state["submitted_revision"] == 1, submit);
    }
}

#[test]
fn places_and_quotas_are_not_exceeded() {
    let app = App::start("num_annotators_per_item: 2\nmax_annotations_per_user: 2", &traces(9));
    let one_trace = ["a", "b", "c", "d"].map(|person| (person, "t1", save(true, "x")));
    assert_eq!(submitted(&together(&app, one_trace)), 2);
    let one_person = ["t2", "t3", "t4", "t5"].map(|id| ("e", id, save(true, "x")));
    assert_eq!(submitted(&together(&app, one_person)), 2);
}

#[test]
fn a_save_fails_alone() {
    let app = App::start("", &traces(9));
    app.project.sql(
        "CREATE TRIGGER refuse AFTER INSERT ON submissions WHEN NEW.trace_seq = 3
         BEGIN SELECT raise(ABORT, 'refused'); END",
    );
    let saves = [("a", "t1"), ("a", "t1"), ("b", "t2"), ("c", "t3"), ("d", "t4")];
    let replies = together(&app, saves.map(|(person, id)| (person, id, save(true, "x"))));
    let mut statuses = replies.map(|reply| reply.status);
    statuses[..2].sort_unstable();
    assert_eq!(statuses, [200, 409, 200, 500, 200]);
    let kept = "SELECT trace_seq || ':' || revision FROM work ORDER BY trace_seq";
    assert_eq!(app.project.sql(kept), ["1:1", "2:1", "4:1", "9:1"]);
}
