use emend_domain::limits::{FIELD_BYTES, JSON_DEPTH, STEPS_PER_TRACE};

use crate::support::{read, record};

/// Whether `line` loads, or why not. The line after it must load either way.
fn outcome(line: String) -> Result<(), String> {
    let found = read(format!("{line}\n{}", record("next")));
    assert_eq!(found.ids().last(), Some(&"next"));
    if found.traces.len() == 2 { Ok(()) } else { Err(found.problem().into()) }
}

#[test]
fn steps() {
    let trace = |steps| format!(r#"{{"steps": [{}]}}"#, vec![r#""ls""#; steps].join(","));
    assert_eq!(outcome(trace(STEPS_PER_TRACE)), Ok(()));
    let refusal = "1: it has 10001 steps; the limit is 10000 a trace";
    assert_eq!(outcome(trace(STEPS_PER_TRACE + 1)), Err(refusal.into()));
    let unparsed = outcome(trace(1_000_002)).unwrap_err();
    assert!(unparsed.starts_with("1: it holds a list of about 1000001 items"), "{unparsed}");
}

#[test]
fn field() {
    let trace = |bytes| format!(r#"{{"steps": ["ls", {{"action": "{}"}}]}}"#, "x".repeat(bytes));
    assert_eq!(outcome(trace(FIELD_BYTES)), Ok(()));
    let refusal = "1: `action` of step 2 is larger than the limit of 8 MB a field";
    assert_eq!(outcome(trace(FIELD_BYTES + 1)), Err(refusal.into()));
}

#[test]
fn nesting() {
    let trace =
        |depth| format!(r#"{{"steps": ["ls"], "x": {}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    assert_eq!(outcome(trace(JSON_DEPTH - 1)), Ok(()));
    for depth in [JSON_DEPTH, 100_000] {
        assert!(outcome(trace(depth)).unwrap_err().contains("nested deeper than the limit of 128"));
    }
}

#[test]
fn values_however_they_are_nested() {
    let list = format!("[[{}1]]", "1,".repeat(4_000_000));
    let half =
        format!(r#"{{"role": "user", "content": "Hi", "x": [[{}1]]}}"#, "1,".repeat(2_000_000));
    let refusal = "more than the limit of 4000000 keys and values a trace";
    let files = [
        format!(r#"{{"steps": ["ls"], "x": {{"y": {list}}}}}"#),
        format!(r#"{{"steps": "{list}"}}"#),
        format!("{half}\n{half}"),
        format!("task\tsteps\nGo.\t{list}"),
    ];
    for file in files {
        assert!(read(&file).problem().contains(refusal), "{file:.40}");
    }
}

#[test]
fn what_strings_hold_does_not_count_as_values() {
    let step = format!(r#"{{"action": "ls", "observation": "[{}1]"}}"#, "1,".repeat(41_000));
    assert_eq!(outcome(format!(r#"{{"steps": [{}]}}"#, vec![step; 100].join(","))), Ok(()));

    let list = format!("[{}1]", "1,".repeat(4_000_000));
    let found = read(format!("task\tsteps\tx\nGo.\t['ls']\t{list}"));
    assert!(found.traces[0].metadata.get("x").unwrap().as_str() == Some(&list));
    let found = read(format!("Thought: Go.\nAction: f\nAction Input: {{\"a\": {list}}}"));
    let arguments = &found.traces[0].steps[0].0["tool_calls"][0]["arguments"];
    assert!(arguments.as_str() == Some(&format!("{{\"a\": {list}}}")), "{:.80}", arguments.text());
}
