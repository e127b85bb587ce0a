//! One object around many traces. Past the limits of a record, it is read an item at a time.

use emend_domain::limits::TRACE_BYTES;

use crate::support::{read, record};

/// The quickest way past a limit: commas count as values, and between records they are passed over.
fn large(text: &str) -> String {
    text.replace('@', &",".repeat(4_000_001))
}

#[test]
fn a_large_wrapper_gives_what_a_small_one_does() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(record);
    let span = |id: &str| {
        format!(
            r#"{{"traceId": "{id}", "spanId": "1", "name": "run", "attributes": {{"input.value": "Go {id}"}}}}"#
        )
    };
    let chat = r#""messages": [{"role": "user", "content": "Hi"}]"#;
    let run = |id: &str| format!(r#"{{"id": "{id}", "uuid": "{id}", "task_id": 1, {chat}}}"#);
    let (x, y) = (run("a"), run("b"));
    let scope =
        format!(r#"{{"scope": {{}}, "spans": [{},@{}], "schemaUrl": ""}}"#, span("a"), span("b"));
    let wrappers = [
        (
            format!(
                r#"{{"data": [{a}], "n": 4, "traces": [{b},@{c}], "next": null, "runs": [{d}]}}"#
            ),
            4,
        ),
        (format!(r#"[{{"resourceSpans": [{{"scopeSpans": [{scope}]}}]}}]"#), 2),
        (
            format!(
                r#"{{"info": {{"seed": 1}}, "tasks": [{{"id": 1}}], "simulations": [{x},@{y}]}}"#
            ),
            2,
        ),
        (
            format!(
                r#"{{"eval": {{"task": "t"}}, "plan": {{}}, "samples": [{x},@{y}], "reductions": []}}"#
            ),
            2,
        ),
    ];
    for (wrapper, traces) in wrappers {
        let small = read(wrapper.replace('@', ""));
        assert_eq!((small.traces.len(), small.problems.len()), (traces, 0), "{small:?}");
        assert_eq!(read(large(&wrapper)), small);
    }
}

#[test]
fn a_fault_in_a_large_wrapper_is_named_by_its_line() {
    let (a, b) = (record("a"), record("b"));
    let padded = format!("{{\"steps\": [\"ls\"], \"x\": \"{}\"}}", "x".repeat(TRACE_BYTES));
    let found = read(format!("{{\"traces\": [\n{a},\n{{\"id\": nul}},\n{padded},\n{b}\n]"));
    assert_eq!(found.ids(), ["a", "b"]);
    assert!(found.problems[0].starts_with("3: not valid JSON"), "{found:?}");
    assert!(found.problems[1].starts_with("4: it is larger than the limit of 64 MB a trace"));
    assert_eq!(found.problems[2..], ["the object is cut off at line 6"]);
}

#[test]
fn a_large_object_that_is_no_known_wrapper_is_refused_with_the_way_out() {
    let (a, b) = (record("a"), record("b"));
    let found = read(large(&format!("{{\"steps\": [\"ls\"], \"data\": [{a},@{a}]}}\n{b}")));
    assert_eq!(found.ids(), ["b"]);
    assert_eq!(
        found.problem(),
        "1: it holds more than the limit of 4000000 keys and values a trace; if it wraps many traces, save them as JSONL or as a top-level array"
    );
}

#[test]
fn a_bad_first_item_is_reported_and_the_others_load() {
    let (a, b) = (record("a"), record("b"));
    for bad in [r#"{"note": 1}"#, "null", "[1]"] {
        let wrapper = format!(r#"{{"data": [{bad}, {a},@{b}]}}"#);
        let found = read(large(&wrapper));
        assert_eq!((found.ids(), found.problems.len()), (vec!["a", "b"], 1), "{found:?}");
        assert_eq!(found, read(wrapper.replace('@', "")));
    }
}

#[test]
fn a_large_trace_that_starts_like_a_wrapper_is_reported() {
    let (a, b) = (record("a"), record("b"));
    for end in [r#""steps": ["ls"]"#, r#""messages": [{"role": "user", "content": "Hi"}]"#] {
        let trace = format!(r#"{{"id": "main", "task": "Go.", "runs": [{a},@{b}], {end}}}"#);
        assert_eq!(read(trace.replace('@', "")).ids(), ["main"]);
        let found = read(large(&trace));
        assert!(found.problem().starts_with("1: the object that ends here is itself a trace"));
    }
}

#[test]
fn only_the_items_of_a_wrapper_are_held_to_the_limit_of_values() {
    let chat =
        format!(r#"[{{"role": "user", "content": "Hi", "x": [[{}1]]}}]"#, "1,".repeat(2_000_000));
    let run = |id| format!(r#"{{"id": "{id}", "task_id": 1, "messages": {chat}}}"#);
    let (a, b) = (run("a"), run("b"));
    for wrapper in [
        format!(r#"{{"data": [{chat}, {chat}]}}"#),
        format!(r#"{{"info": {{}}, "simulations": [{a}, {b}], "tasks": [{{"id": 1}}]}}"#),
    ] {
        let found = read(wrapper);
        assert_eq!((found.traces.len(), found.problems), (2, vec![]));
    }
}
