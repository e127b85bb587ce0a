//! The requests that do two things.

use serde_json::{Value, json};

use crate::support::{App, Client, traces};

fn save(client: &Client, id: &str, base_revision: u64, submit: bool) -> Value {
    let path = Client::trace_path(id, "/correction?next=true");
    client.put(&path, json!({"base_revision": base_revision, "submit": submit})).ok()
}

#[test]
fn only_an_accepted_submission_brings_the_next_trace() {
    let app = App::start("num_annotators_per_item: 1", &traces(3));
    let (a, b) = (app.annotator("a"), app.annotator("b"));
    assert_eq!(save(&a, "t1", 0, false), json!({"revision": 1, "submitted": false}));
    let next = &save(&a, "t1", 1, true)["next"];
    assert_eq!([&next["id"], &next["progress"]["done"]], [&json!("t2"), &json!(1)]);

    assert_eq!(save(&b, "t1", 0, true).get("next"), None);
    assert_eq!(b.next().unwrap(), "t3");
    assert_eq!(save(&a, "t2", 0, true), json!({"revision": 1, "submitted": true}));
}

#[test]
fn only_a_persons_visit_to_the_editor_takes_a_trace() {
    let app = App::start("num_annotators_per_item: 1", &traces(3));
    let (a, b) = (app.annotator("a"), app.annotator("b"));
    let browser = b.with("accept", "text/html");
    b.get("/");
    browser.send("HEAD", "/", &[], b"");
    browser.with("sec-purpose", "prefetch").get("/");
    browser.with("sec-fetch-site", "cross-site").get("/");
    assert_eq!(browser.get("/?trace=unknown").status, 200);
    assert_eq!(a.next().unwrap(), "t1");

    browser.get("/");
    assert_eq!(app.annotator("c").next().unwrap(), "t3");
}
