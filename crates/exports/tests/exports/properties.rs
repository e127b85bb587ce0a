//! What holds for any correction of any trace, in every trainer format.

use emend_domain::correction::Next;
use emend_domain::{Correction, apply};
use emend_exports::pair_count;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const RESULT: &str = "tool_calls[0].result";

/// There are few words, so that equal steps and edits that change nothing are common.
fn word() -> impl Strategy<Value = &'static str> {
    select(vec!["a", "b", "f(x=1)", "f(x = 1)", ""])
}

fn any_trace() -> impl Strategy<Value = Trace> {
    let steps = prop::collection::vec((0..6, word(), prop::bool::weighted(0.2)), 1..7);
    (steps, any::<bool>()).prop_map(|(parts, answered)| {
        let (mut steps, mut turns) = (Vec::new(), Vec::new());
        for (index, (kind, word, user_follows)) in parts.into_iter().enumerate() {
            let result = format!("RESULT{index}");
            let call = json!({"name": "get", "arguments": {"x": word}, "result": result});
            steps.push(match kind {
                0 => json!({"thought": word}),
                1 => json!({"text": word}),
                2 => json!({"action": word, "observation": result}),
                3 => json!({"tool_calls": [call, {"name": "put", "arguments": {}}]}),
                _ => json!({"thought": word, "tool_calls": [call]}),
            });
            if user_follows {
                turns.push(json!({"before_step": index + 1, "role": "user", "text": "More"}));
            }
        }
        let answer = answered.then_some("a");
        trace(json!({"task": "Task", "steps": steps, "user_turns": turns, "final_answer": answer}))
    })
}

/// A trace and a correction that could be submitted.
fn any_work() -> impl Strategy<Value = (Trace, Value)> {
    let operations = prop::collection::vec((0..11, 0..7_usize, 0..7_usize, word()), 1..6);
    (any_trace(), operations).prop_map(|(trace, operations)| {
        let mut project = Project::default();
        project.editing.editable_fields = ["thought", "text", "action"].map(String::from).into();
        project.editing.edit_final_answer = true;
        let mut correction = json!({"edits": [], "changes": [], "results": []});
        for (new, (kind, step, other, word)) in (trace.steps.len()..).zip(operations) {
            let (step, other) = (step % trace.steps.len(), other % trace.steps.len());
            let change = |op| ("changes", json!({"op": op, "step_index": step}));
            let additions = match kind {
                0 => vec![("edits", edit(step, "thought", word))],
                1 => vec![("edits", edit(step, "action", word))],
                2 => vec![(
                    "edits",
                    edit(step, "tool_calls[0].arguments", &json!({"x": word}).to_string()),
                )],
                3 => vec![("edits", answer(word))],
                4 => vec![change("delete")],
                5 => vec![change("end")],
                6 => vec![("changes", json!({"op": "move", "step_index": step, "after": other}))],
                7 => vec![("changes", json!({"op": "remove_call", "step_index": step, "call": 0}))],
                8 => vec![("results", still_right(step, RESULT))],
                _ => vec![
                    ("changes", json!({"op": "insert", "step_index": new, "before": step})),
                    ("edits", edit(new, ["action", "tool_calls[0].name"][other % 2], word)),
                ],
            };
            let mut next = correction.clone();
            for (list, item) in additions {
                next[list].as_array_mut().unwrap().push(item);
            }
            if submission(&next).correction.check_submission(&trace, &project).is_ok() {
                correction = next;
            }
        }
        (trace, correction)
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A history in which each call is answered at once, and which leaves the word to the assistant.
fn check_prompt(prompt: &[Value]) {
    let (mut waiting, mut ids) = (Vec::new(), Vec::new());
    for message in prompt {
        assert!(message["content"].is_string());
        match message["role"] == "tool" {
            true => assert_eq!(waiting.remove(0), &message["tool_call_id"]),
            false => assert!(waiting.is_empty()),
        }
        waiting.extend(list(&message["tool_calls"]).iter().map(|call| &call["id"]));
        ids.extend(message["tool_call_id"].as_str());
    }
    assert!(waiting.is_empty() && prompt.last().unwrap()["role"] != "assistant");
    assert!(ids.is_sorted_by(|a, b| a < b) && ids.iter().all(|id| id.len() == 9));
}

fn check_targets(targets: &[&Value]) {
    assert!(!json!(targets).to_string().contains("RESULT"));
    assert!(
        targets.iter().all(|target| target["role"] == "assistant" || target["from"].is_string())
    );
    assert!(targets.windows(2).all(|pair| pair[0] != pair[1]));
}

/// The one message of a column.
fn only(column: &Value) -> &Value {
    assert_eq!(list(column).len(), 1);
    &column[0]
}

fn check_trl(exported: &Exported) {
    for row in exported.rows("sft.jsonl") {
        check_prompt(list(&row["prompt"]));
        check_targets(&[only(&row["completion"])]);
    }
    for row in exported.rows("dpo.jsonl") {
        check_prompt(list(&row["prompt"]));
        check_targets(&[only(&row["chosen"]), only(&row["rejected"])]);
    }
    for row in exported.rows("sft_trajectories.jsonl") {
        let (last, prompt) = list(&row["messages"]).split_last().unwrap();
        check_prompt(prompt);
        check_targets(&[last]);
    }
}

/// The rules of OpenAI's fine-tuning guide and API reference.
fn check_openai(exported: &Exported) {
    let check = |messages: &[Value], weight: Value| {
        for message in messages {
            let allowed = ["role", "content", "tool_calls", "tool_call_id", "weight"];
            assert!(message.as_object().unwrap().keys().all(|key| allowed.contains(&key.as_str())));
            assert!(
                list(&message["tool_calls"])
                    .iter()
                    .all(|call| call["function"]["arguments"].is_string())
            );
            assert_eq!(
                &message["weight"],
                if message["role"] == "assistant" { &weight } else { &Value::Null }
            );
        }
    };
    for row in exported.rows("sft.jsonl") {
        let (last, prompt) = list(&row["messages"]).split_last().unwrap();
        check(prompt, 0.into());
        check(std::slice::from_ref(last), Value::Null);
        check_prompt(prompt);
        check_targets(&[last]);
    }
    for row in exported.rows("dpo.jsonl") {
        let sides = [&row["preferred_output"], &row["non_preferred_output"]];
        sides
            .iter()
            .chain([&&row["input"]["messages"]])
            .for_each(|it| check(list(it), Value::Null));
        check_prompt(list(&row["input"]["messages"]));
        check_targets(&sides.map(only));
    }
}

fn check_llama_factory(exported: &Exported) {
    for row in [exported.rows("sft.jsonl"), exported.rows("dpo.jsonl")].concat() {
        let mut turns: Vec<_> = list(&row["conversations"]).iter().collect();
        turns.extend(row.get("chosen"));
        assert!(turns.len() % 2 == 0 && turns[0]["from"] == "human");
        for pair in turns[1..].chunks(2) {
            let next = if pair[0]["from"] == "gpt" { "human" } else { "observation" };
            assert!(pair[0]["from"] == "gpt" || pair[0]["from"] == "function_call");
            assert!(pair.get(1).is_none_or(|turn| turn["from"] == next));
        }
        check_targets(&Vec::from_iter(turns.pop().into_iter().chain(row.get("rejected"))));
    }
}

#[test]
fn the_editor_counts_no_pair_that_the_export_leaves_out() {
    let call = |arguments| json!({"tool_calls": [{"name": "f", "arguments": arguments}]});
    let image = json!({"action": "look()", "attachments": [{"kind": "image"}]});
    let wrong = json!([{"step_index": 0, "correctness": "incorrect"}]);
    let cases = [
        (json!(["f(x=1)"]), edit(0, "action", "f(x=2)"), json!([]), 1),
        (json!(["f(x=1)"]), edit(0, "action", "f(x = 1)"), json!([]), 0),
        (json!([image, "f(x=1)"]), edit(1, "action", "f(x=2)"), json!([]), 0),
        (json!([{"thought": "Guess."}, "f(x=1)"]), edit(1, "action", "f(x=2)"), wrong, 0),
        (json!([call("{\"x\":")]), edit(0, "tool_calls[0].arguments", "{}"), json!([]), 0),
    ];
    for (steps, edit, judgements, pairs) in cases {
        let trace = trace(json!({"task": "Task", "steps": steps}));
        let json = json!({"edits": [edit], "judgements": judgements});
        let correction = submission(&json).correction;
        let counted = pair_count(&apply(&trace, &correction).unwrap(), &correction.judgements);
        let written = export(Format::Trl, &trace, &json).rows("dpo.jsonl").len();
        assert_eq!((counted, written), (pairs, pairs), "{steps}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sides_differ_and_every_result_follows_its_call((trace, correction) in any_work()) {
        check_trl(&export(Format::Trl, &trace, &correction));
        check_openai(&export(Format::OpenAi, &trace, &correction));
        check_llama_factory(&export(Format::LlamaFactory, &trace, &correction));
        for row in export(Format::TrajectoryCorrection, &trace, &correction).rows("trajectory_dpo.jsonl") {
            prop_assert_ne!(&row["chosen"], &row["rejected"]);
        }
    }

    #[test]
    fn the_rows_are_those_that_the_editor_counts_and_none_holds_a_stale_result((trace, json) in any_work()) {
        let correction: Correction = submission(&json).correction;
        let corrected = apply(&trace, &correction).unwrap();
        let exported = export(Format::Trl, &trace, &json);
        let (behind, clear): (Vec<_>, Vec<_>) = corrected.rows().into_iter().partition(|row| row.behind_stale);
        let position = |next| corrected.steps().take_while(|step| Next::Step(step.index) != next).count();
        let expected: Vec<_> = clear.iter().map(|row| json!(position(row.chosen))).collect();
        let written: Vec<_> = exported.rows("sft.jsonl").iter().map(|row| row["step_index"].clone()).collect();
        prop_assert_eq!(written, expected);
        prop_assert_eq!(pair_count(&corrected, &[]), exported.rows("dpo.jsonl").len());
        prop_assert_eq!(exported.entry("sft.jsonl").left_out[&Reason::BehindStaleResult], behind.len() as u64);

        for step in corrected.steps().filter(|step| !step.stale.is_empty() && !step.inserted) {
            let after = corrected.steps().skip_while(|other| other.index != step.index);
            for result in after.map(|other| format!("RESULT{}", other.index)) {
                prop_assert!(exported.files.values().all(|file| !file.contains(&result)));
            }
        }
    }
}
