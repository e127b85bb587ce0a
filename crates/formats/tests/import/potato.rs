use emend_domain::correction::Answer;
use emend_formats::potato::{Recovered, State};
use serde_json::{Value, json};

use crate::support::{SCHEME, load, read};

const TRACE: &str = r#"{"id": "t", "task": "Pay.", "final_answer": "Paid.", "steps": [
    {"action": "\nls\r\ncd /tmp\r\n"},
    {"action": {"tool": "pay", "args": {"price": 1.10, "order": 107505301260286111, "count": 1}}}]}"#;
const SHOWN: &str = r#"{"args":{"count":1,"order":107505301260286110,"price":1.1},"tool":"pay"}"#;

const SCHEMES: &str = "    require_reason_on_edit: true
  - {annotation_type: trajectory_eval, name: score}
  - {annotation_type: multiselect, name: tags, labels: [a, b]}
  - {annotation_type: likert, name: ease, size: 5}
  - {annotation_type: text, name: notes}";

fn recover(values: &[(&str, &str, String)]) -> Option<Recovered> {
    recover_on(TRACE, values)
}

fn recover_on(trace: &str, values: &[(&str, &str, String)]) -> Option<Recovered> {
    let pair = |(schema, name, value): &(_, _, _)| json!([{"schema": schema, "name": name}, value]);
    let values: Value = values.iter().map(pair).collect();
    let state = json!({"user_id": "annotator-a", "instance_id_to_label_to_value": {"t": values}});
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, state.to_string()).unwrap();
    let project = load(format!("{SCHEME}{SCHEMES}")).unwrap().config.project;
    State::read(file.path()).unwrap().work[0].recover(&read(trace).traces[0], &project)
}

fn edit(step: usize, from: &str, to: &str) -> Recovered {
    let edit = json!({"step_index": step, "field": "action", "original_text": from, "edited_text": to, "edited": true});
    recover(&[("fix", "label", json!({"steps": [edit], "final_answer": null}).to_string())])
        .unwrap()
}

#[test]
fn what_only_potatos_editor_changed_is_no_edit() {
    let spaced = SHOWN.replace(':', ": ");
    for found in [edit(0, "\nls\r\ncd /tmp\r\n", "ls\ncd /tmp\n"), edit(1, SHOWN, &spaced)] {
        assert_eq!((found.correction.edits, found.draft_because), (vec![], None));
    }
}

#[test]
fn an_edit_of_an_object_keeps_the_digits_that_javascript_rounded() {
    let found =
        edit(1, SHOWN, &SHOWN.replace(r#""count":1"#, r#""count":2"#).replace("order", "id"));
    let text = r#"{"args": {"count": 2, "id": 107505301260286111, "price": 1.10}, "tool": "pay"}"#;
    assert_eq!((found.correction.edits[0].text.as_str(), found.draft_because), (text, None));
}

#[test]
fn an_edit_that_cannot_stand_makes_a_draft() {
    let stale = edit(0, "dir", "pwd");
    assert_eq!(stale.correction.edits[0].text, "pwd");
    assert_eq!(stale.draft_because.unwrap(), "the trace has changed since it was edited");
    assert!(edit(1, SHOWN, "{broken").draft_because.unwrap().contains("not valid JSON"));
    let gone = edit(9, "dir", "pwd");
    assert!(gone.draft_because.is_some() && gone.left_out[0].contains("no such step"));
}

#[test]
fn judgements_and_labels_come_along() {
    let steps = json!({"steps": [
        {"step_index": 0, "correctness": null},
        {"step_index": 1, "correctness": "incorrect", "error_type": "", "severity": "major", "rationale": "Twice."}]});
    let labels = [
        ("tags", "a", "a"),
        ("tags", "b", "b"),
        ("tags", "c", "c"),
        ("ease", "4", "4"),
        ("notes", "text_box", "Hm."),
    ];
    let mut values = labels.map(|(schema, name, value)| (schema, name, value.into())).to_vec();
    values.push(("score", "score", steps.to_string()));
    let Recovered { correction, draft_because: None, left_out } = recover(&values).unwrap() else {
        panic!()
    };
    let [judgement] = &correction.judgements[..] else { panic!("{correction:?}") };
    assert_eq!(
        (judgement.step_index, judgement.severity.as_deref(), &judgement.error_type),
        (1, Some("major"), &None)
    );
    let answers: Vec<_> = correction.labels.into_values().collect();
    let tags = Answer::Many(vec!["a".into(), "b".into()]);
    assert_eq!(answers, [Answer::One("4".into()), Answer::One("Hm.".into()), tags]);
    assert!(left_out[0].contains("`c` is not a choice"));
}

#[test]
fn a_trace_that_was_only_opened_is_no_work() {
    let blank = json!({"steps": [{"step_index": 0, "correctness": null}]}).to_string();
    assert!(recover(&[("notes", "text_box", String::new()), ("score", "score", blank)]).is_none());
}

const TYPED: &str = r#"{"id": "t", "task": "Look.", "steps": [
    {"type": "thought", "content": "List it."}, {"type": "action", "action": "ls"},
    {"type": "action", "action": "ls"}, {"type": "observation", "content": "a.txt"},
    {"type": "thought", "content": "Read it."}, {"type": "action", "action": "cat a"},
    {"type": "action", "tool": "wc", "args": {"file": "a"}}, {"type": "answer", "content": "One."}]}"#;

/// Where each edit landed, and what was left out.
fn landed(trace: &str, step: usize, field: &str, from: &str) -> (String, Vec<String>) {
    let edit = json!({"step_index": step, "field": field, "original_text": from, "edited_text": r#"{"b":1}"#});
    let found =
        recover_on(trace, &[("fix", "label", json!({"steps": [edit]}).to_string())]).unwrap();
    assert_eq!(found.draft_because.is_some(), !found.left_out.is_empty(), "{found:?}");
    let places =
        found.correction.edits.iter().map(|it| format!("{:?} {}", it.step_index, it.field));
    (places.collect(), found.left_out)
}

#[test]
fn an_edit_lands_on_the_turn_that_its_step_became() {
    let chat = r#"{"messages": [{"role": "user", "content": "Go."}, {"role": "assistant", "content": "Where?"},
        {"role": "user", "content": "Home."}, {"role": "assistant", "content": "Gone."}]}"#;
    let call = r#"{"steps": [{"tool": "wc", "args": {"file": "a"}}, {"tool": "wc", "args": {"file": "a"}}]}"#;
    for (trace, step, field, from, place) in [
        (TYPED, 3, "content", "a.txt", "Some(1) observation"),
        (TYPED, 4, "content", "Read it.", "Some(2) thought"),
        (TYPED, 5, "action", "cat a", "Some(2) action"),
        (TYPED, 6, "args", r#"{"file":"a"}"#, "Some(3) tool_calls[0].arguments"),
        (TYPED, 7, "content", "One.", "None final_answer"),
        (chat, 1, "content", "Where?", "Some(0) text"),
        (call, 1, "args", r#"{"file":"a"}"#, "Some(1) tool_calls[0].arguments"),
        (r#"{"steps": ["ls", "ls"]}"#, 1, "action", "ls", "Some(1) action"),
    ] {
        assert_eq!(landed(trace, step, field, from), (place.into(), vec![]));
    }
}

#[test]
fn an_edit_whose_turn_cannot_be_told_is_left_out_with_the_cause() {
    // Potato's second step is emend's first, and emend's second has the same text.
    for (step, from) in [(1, "ls"), (0, "")] {
        let (place, left_out) = landed(TYPED, step, "action", from);
        assert_eq!(place, "");
        assert!(left_out[0].contains("emend numbers this trace's steps otherwise"), "{left_out:?}");
    }
}

#[test]
fn verdicts_on_steps_that_became_turns_are_left_out_with_the_cause() {
    let steps: Value =
        (0..8).map(|at| json!({"step_index": at, "correctness": "correct"})).collect();
    let found =
        recover_on(TYPED, &[("score", "score", json!({"steps": steps}).to_string())]).unwrap();
    assert!(found.correction.judgements.is_empty() && found.draft_because.is_some());
    assert_eq!(found.left_out, ["the verdicts on Potato's 8 steps, which are 4 in emend"]);
}
