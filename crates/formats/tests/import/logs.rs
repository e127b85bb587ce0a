//! Logs of events: lines of unknown types, and sessions joined into one file.

use serde_json::json;

use crate::support::read;

fn claude_code(session: &str, task: &str) -> String {
    let ask = json!({"type": "user", "sessionId": session, "parentUuid": null, "message": {"role": "user", "content": task}});
    let say = json!({"type": "assistant", "sessionId": session, "message": {"role": "assistant", "content": "Ho"}});
    format!("{ask}\n{say}\n")
}

fn codex(session: &str, task: &str) -> String {
    let open = json!({"type": "session_meta", "payload": {"id": session}});
    let ask = json!({"type": "event_msg", "payload": {"type": "user_message", "message": task}});
    format!("{open}\n{ask}\n")
}

fn gemini(session: &str, task: &str) -> String {
    let open = json!({"sessionId": session, "projectHash": "p"});
    let ask = json!({"id": "1", "timestamp": "t", "type": "user", "content": task});
    format!("{open}\n{ask}\n")
}

#[test]
fn lines_of_unknown_types_are_reported_once_with_their_count() {
    let stray = "{\"type\": \"memo\"}\n";
    let logs = [
        (
            claude_code("s", "Hi"),
            r#"{"type": "summary"} {"type": "progress", "sessionId": "s"}"#,
            r#"{"type": "vote", "sessionId": "s"}"#,
        ),
        (
            codex("s", "Hi"),
            r#"{"type": "event_msg", "payload": {"type": "task_started"}}"#,
            r#"{"type": "event_msg", "payload": {"type": "vote"}}"#,
        ),
    ];
    for (log, known, unknown) in logs {
        let quiet = read(format!("{log}{known}"));
        assert_eq!((quiet.ids(), &quiet.doubts, &quiet.problems), (vec!["s"], &vec![], &vec![]));
        let found = read(format!("{stray}{log}{known}\n{unknown}\n{stray}"));
        assert_eq!((found.ids(), &found.problems), (vec!["s"], &vec![]));
        let doubt =
            "leaves out lines of its log whose type emend does not read: 2 `memo`, 1 `vote`";
        assert_eq!(found.doubts, [doubt]);
    }
    let found = read(gemini("s", "Hi") + stray);
    assert!(found.problem().starts_with("3: no known format"), "{found:?}");
}

#[test]
fn joined_sessions_are_a_trace_each() {
    for log in [claude_code, codex, gemini] {
        let found = read(log("a", "One") + &log("b", "Two"));
        let tasks: Vec<_> = found.traces.iter().map(|trace| &*trace.task).collect();
        assert_eq!((found.ids(), tasks), (vec!["a", "b"], vec!["One", "Two"]));
    }
    let fork =
        read(r#"{"type": "session_meta", "payload": {"id": "a"}}"#.to_owned() + &codex("b", "Hi"));
    assert_eq!((fork.ids(), fork.problems.len()), (vec!["b"], 0));
}

#[test]
fn the_limits_are_those_of_a_session_and_not_of_the_file() {
    let task = format!("[{}]", ",".repeat(3_000_000));
    let found = read(claude_code("a", &task) + &claude_code("b", &task));
    assert_eq!((found.ids(), found.problems.len()), (vec!["a", "b"], 0));
}
