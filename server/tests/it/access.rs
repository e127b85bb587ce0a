//! Every route, as each role and as nobody.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{App, PASSWORD, traces};
use Who::{Admin, Annotator, Nobody, Reviewer};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Who {
    Nobody,
    Annotator,
    Reviewer,
    Admin,
}

/// A route, the least role that may use it, a body, and the status that such a role then gets.
/// `ME` stands for the caller's name.
#[rustfmt::skip]
const TABLE: &[(&str, Who, &str, u16)] = &[
    ("GET /healthz", Nobody, "", 200),
    ("GET /api/docs", Nobody, "", 200),
    ("GET /api/v1/openapi.json", Nobody, "", 200),
    ("GET /assets/{version}/{name}", Nobody, "", 404),

    ("GET /", Nobody, "", 200),
    ("GET /sign-in", Nobody, "", 303),
    ("POST /sign-in", Nobody, "username=subject&password=PASSWORD", 303),
    ("POST /sign-out", Nobody, "", 303),
    ("GET /join/{secret}", Nobody, "", 404),
    ("POST /join/{secret}", Nobody, "username=ME-1&password=PASSWORD", 404),
    ("GET /register", Nobody, "", 200),
    ("POST /register", Nobody, "username=ME-2&password=PASSWORD", 303),
    ("GET /work", Annotator, "", 200),
    ("GET /settings", Annotator, "", 200),
    ("GET /review", Reviewer, "", 200),
    ("GET /traces", Reviewer, "", 200),
    ("GET /admin", Admin, "", 200),
    ("GET /admin/people", Admin, "", 200),
    ("GET /admin/export", Admin, "", 200),

    ("POST /api/v1/session", Nobody, r#"{"username": "subject", "password": "PASSWORD"}"#, 200),
    ("POST /api/v1/join", Nobody, r#"{"username": "ME-3", "password": "PASSWORD"}"#, 200),
    ("DELETE /api/v1/session", Annotator, "", 204),
    ("GET /api/v1/me", Annotator, "", 200),
    ("PUT /api/v1/me/password", Annotator, r#"{"current": "PASSWORD", "new": "PASSWORD"}"#, 204),
    ("GET /api/v1/me/credentials", Annotator, "", 200),
    ("POST /api/v1/me/tokens", Annotator, "", 200),
    ("DELETE /api/v1/me/credentials/{id}", Annotator, "", 404),

    ("POST /api/v1/queue/next", Annotator, "", 200),
    ("GET /api/v1/guidelines", Annotator, "", 200),
    ("GET /api/v1/me/progress", Annotator, "", 200),
    ("GET /api/v1/me/work", Annotator, "", 200),
    ("GET /api/v1/traces/{id}", Annotator, "", 200),
    ("POST /api/v1/traces/{id}/open", Annotator, "", 200),
    ("GET /api/v1/traces/{id}/correction", Annotator, "", 200),
    ("PUT /api/v1/traces/{id}/correction", Annotator, r#"{"base_revision": 0}"#, 200),
    ("GET /api/v1/traces/{id}/correction/versions", Annotator, "", 200),
    ("POST /api/v1/traces/{id}/skip", Annotator, "", 204),
    ("POST /api/v1/traces/{id}/preview", Annotator, "{}", 200),

    ("GET /api/v1/traces", Reviewer, "", 200),
    ("GET /api/v1/traces/{id}/submissions", Reviewer, "", 200),
    ("POST /api/v1/traces/{id}/reviews", Reviewer, r#"{"annotator": "subject", "revision": 1, "verdict": "approved"}"#, 200),

    ("POST /api/v1/traces", Admin, r#"{"task": "Go.", "steps": ["ls"]}"#, 200),
    ("GET /api/v1/stats", Admin, "", 200),
    ("GET /api/v1/dashboard", Admin, "", 200),
    ("GET /api/v1/exports/{format}", Admin, "", 200),
    ("GET /admin/export/{format}/{file}", Admin, "", 200),
    ("GET /api/v1/users", Admin, "", 200),
    ("POST /api/v1/users", Admin, r#"{"username": "ME-4", "password": "PASSWORD", "role": "admin"}"#, 204),
    ("PATCH /api/v1/users/{name}", Admin, r#"{"role": "reviewer"}"#, 204),
    ("POST /api/v1/users/{name}/reset-link", Admin, "", 200),
    ("POST /api/v1/invitations", Admin, r#"{"role": "admin"}"#, 200),
    ("GET /api/v1/links", Admin, "", 200),
    ("DELETE /api/v1/links/{id}", Admin, "", 404),
];

const PARAMETERS: [(&str, &str); 7] = [
    ("traces/{id}", "traces/t1"),
    ("{id}", "0"),
    ("{name}", "subject"),
    ("{version}", "0"),
    ("{secret}", "0"),
    ("{format}", "trajectory_correction"),
    ("{file}", "trajectory_sft.jsonl"),
];

#[test]
fn each_route_lets_in_exactly_the_roles_that_it_should() {
    let app = App::start("user_config: {allow_all_users: true}", &traces(2));
    app.annotator("subject").submit("t1", Some("pwd"));
    let mut wrong = Vec::new();
    for who in [Nobody, Annotator, Reviewer, Admin] {
        let name = format!("{who:?}").to_lowercase();
        for (route, least, body, status) in TABLE {
            // A token for each request, since some routes end the one that they are given.
            let client = match who {
                Nobody => app.nobody(),
                _ => {
                    let made = app.user(&name, &name).post("/api/v1/me/tokens", json!({})).ok();
                    app.nobody().with_token(made["token"].as_str().unwrap())
                }
            };
            let filled = PARAMETERS
                .iter()
                .fold(route.to_string(), |route, (key, value)| route.replace(key, value));
            let (method, path) = filled.split_once(' ').unwrap();
            let kind = if body.starts_with('{') {
                "application/json"
            } else {
                "application/x-www-form-urlencoded"
            };
            let body = body.replace("ME", &name).replace("PASSWORD", PASSWORD);
            let reply = client.send(method, path, &[("content-type", kind)], body.as_bytes());
            let expected = match who {
                who if who >= *least => *status,
                Nobody => 401,
                _ => 403,
            };
            if reply.status != expected {
                wrong.push(format!("{route} as {name}: {}, not {expected}", reply.status));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_table_has_every_route() {
    let document = App::start("", &traces(1)).nobody().get("/api/v1/openapi.json").ok();
    let mut served = BTreeSet::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        served.extend(
            item.as_object()
                .unwrap()
                .keys()
                .map(|method| format!("{} {path}", method.to_uppercase())),
        );
    }
    let listed = TABLE.iter().map(|(route, ..)| route.to_string()).collect();
    assert_eq!(served.symmetric_difference(&listed).collect::<Vec<_>>(), [""; 0]);

    for path in glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/src/http/**/*.rs")).unwrap() {
        let path = path.unwrap();
        let source = fs::read_to_string(&path).unwrap();
        assert!(
            !source.contains(".route("),
            "{path:?} adds a route that the document does not list"
        );
    }
}
