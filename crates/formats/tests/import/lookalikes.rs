//! Text that looks like structure stays text, and structure is found under each of its names.

use emend_domain::{Json, Trace};
use serde_json::{Value, json};

use crate::support::{gzip, read};

#[track_caller]
fn traces(text: impl AsRef<[u8]>) -> Vec<Trace> {
    let found = read(text);
    assert_eq!(found.problems, [""; 0]);
    found.traces
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

fn steps_of(steps: Value) -> Trace {
    traces(json!({"id": "a", "task": "Go.", "steps": steps}).to_string()).remove(0)
}

#[test]
fn messages_without_a_role_are_grouped_by_their_conversation() {
    let table = "conversation_id,from,value\na,human,Hi\na,gpt,Ho\nb,human,Hey\nb,gpt,Ha\n";
    let tasks: Vec<_> = traces(table).into_iter().map(|trace| trace.task).collect();
    assert_eq!(tasks, ["Hi", "Hey"]);
    assert_eq!(traces(table.replace("from,value", "From,Value")), traces(table));

    let items = lines(&[
        json!({"conversation_id": "a", "role": "user", "content": "Hi"}),
        json!({"conversation_id": "a", "type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"}),
        json!({"conversation_id": "a", "type": "function_call_output", "call_id": "1", "output": "ok"}),
    ]);
    let found = traces(items);
    assert_eq!((found.len(), found[0].call_count()), (1, 1));
}

#[test]
fn json_that_is_said_in_a_cell_stays_as_it_was_said() {
    let answer = |cell: &str| {
        let table =
            format!("conversation_id,role,content\na,user,Hi\na,assistant,{}\n", quoted(cell));
        traces(table).remove(0).final_answer
    };
    for said in [r#"{"type": "refund", "amount": 5}"#, r#"{"a":  1}"#, "[1, 2]", "[]", "['a']"] {
        assert_eq!(answer(said), Some(said.into()));
    }
    assert_eq!(answer("[{'type': 'text', 'text': 'Ho'}]"), Some("Ho".into()));
}

#[test]
fn parts_in_a_cell_are_read_as_they_are_in_json() {
    for part in [
        json!({"executableCode": {"code": "1 + 1"}}),
        json!({"thought": true, "text": "Hm."}),
        json!({"type": "redacted_thinking", "data": "x"}),
    ] {
        let cell = quoted(&json!([part]).to_string());
        let table =
            traces(format!("role,content\nuser,Hi\nassistant,{cell}\nassistant,Ho\n")).remove(0);
        let messages = traces(lines(&[
            json!({"role": "user", "content": "Hi"}),
            json!({"role": "assistant", "content": [part]}),
            json!({"role": "assistant", "content": "Ho"}),
        ]))
        .remove(0);
        assert_eq!((table.steps, table.final_answer), (messages.steps, messages.final_answer));
    }
}

#[test]
fn a_log_with_a_stray_quote_is_no_table() {
    let log = "Question: One, or two?\nThought: Well,\"maybe\nAction: ls\nObservation: a\n";
    assert_eq!(traces(log)[0].task, "One, or two?");
    let coloured = log.lines().map(|line| format!("\x1b[32;1m{line}\x1b[0m\n"));
    assert_eq!(traces(coloured.collect::<String>()), traces(log));
}

#[test]
fn a_table_is_one_whatever_the_lines_in_its_cells_look_like() {
    for output in [
        "found:\n{\"a\": 1}",
        "log:\nThought: x\nAction: y",
        "log:\n\x1b[32;1mThought: x\nAction: y\x1b[0m",
    ] {
        let table = format!(
            "trace_id,thought,action,observation\na,t,ls,{}\n  \nb,t,pwd,/\n",
            quoted(output)
        );
        let found = traces(table);
        assert_eq!((found.len(), found[0].steps[0].0["observation"].as_str()), (2, Some(output)));
    }
    let run = quoted("Begin.\nThought: t\nAction: ls\nObservation: o");
    let found = traces(format!("id,question,transcript\na,One?,{run}\nb,Two?,{run}\n"));
    assert_eq!(found.iter().map(|trace| &trace.task).collect::<Vec<_>>(), ["One?", "Two?"]);
}

#[test]
fn a_label_is_read_by_its_words() {
    let said = |speaker: &str| {
        steps_of(
            json!([{"speaker": speaker, "text": "Refund it."}, {"speaker": "Agent", "text": "Done."}]),
        )
    };
    assert_eq!(said("Caller"), said("Customer"));
    let calls = |label: &str| {
        let steps = json!([{"type": "thought", "content": "t"}, {"type": label, "content": "x"}, {"type": "answer", "content": "a"}]);
        steps_of(steps).call_count()
    };
    assert_eq!(["ToolCall", "function_call", "AGENT_ACTION", "Tool Use"].map(calls), [1; 4]);
    assert_eq!(["APICall", "apicall", "subaction", "called"].map(calls), [1; 4]);
    assert_eq!(calls("transaction"), 0);
}

#[test]
fn arguments_are_found_under_each_of_their_names() {
    for key in ["args", "arguments", "input", "tool_input", "tool_args", "parameters", "params"] {
        for step in [
            json!({"tool": "search", key: {"q": "x"}}),
            json!({"type": "tool", "tool": "search", key: {"q": "x"}}),
            json!({"type": "action", "tool": "search", key: {"q": "x"}, "content": "Searching."}),
        ] {
            let trace = steps_of(json!([step]));
            assert_eq!(trace.steps[0].calls()[0].arguments().to_string(), r#"{"q":"x"}"#, "{step}");
        }
    }
}

#[test]
fn settings_and_echoes_are_not_taken_for_arguments() {
    let trace = steps_of(json!([
        {"type": "action", "tool": "search", "content": {"q": "x"}, "params": {"retries": 2}},
        {"type": "tool", "tool": "search", "parameters": {"q": "x"}, "content": "found"},
    ]));
    assert_eq!(trace.call_count(), 1);
    assert_eq!(trace.steps[0].calls()[0].arguments().to_string(), r#"{"q":"x"}"#);

    let trace = steps_of(json!([{"tool": "search", "input": "Find x.", "tool_input": {"q": "x"}}]));
    assert_eq!(trace.steps[0].calls()[0].arguments().to_string(), r#"{"q":"x"}"#);
}

#[test]
fn a_status_that_is_true_is_a_success() {
    let failed = |key: &str, value: bool| {
        let call = json!({"name": "f", "arguments": {}, "result": "r", key: value});
        steps_of(json!([{"tool_calls": [call]}])).steps[0].failed()
    };
    assert_eq!([failed("status", true), failed("status", false)], [false, true]);
    assert_eq!([failed("is_error", true), failed("is_error", false)], [true, false]);
}

/// A LangSmith run below `ancestors`, of a model that is sent `prompt` alone.
fn run(ancestors: &[&str], id: &str, prompt: &str) -> Value {
    let order: Vec<_> =
        ancestors.iter().chain([&id]).map(|id| format!("20240101T000000000000Z{id}")).collect();
    json!({
        "id": id, "parent_run_id": ancestors.last(), "dotted_order": order.join("."),
        "run_type": if prompt.is_empty() { "chain" } else { "llm" },
        "inputs": {"messages": [{"role": "user", "content": prompt}]},
        "outputs": {"messages": [{"role": "assistant", "content": format!("Reply {id}")}]},
    })
}

#[test]
fn runs_without_a_trace_id_are_grouped_by_their_root() {
    let found =
        traces(lines(&[run(&[], "r", ""), run(&["r"], "c", ""), run(&["r", "c"], "g", "Hi")]));
    assert_eq!((found.len(), &*found[0].id, &*found[0].task), (1, "r", "Hi"));
}

#[test]
fn a_prompt_that_is_sent_again_after_its_answer_is_told_again() {
    let runs = ["Book it.", "Book it.", "yes", "yes"].iter().zip(["a", "b", "c", "d"]);
    let runs: Vec<_> = runs.map(|(prompt, id)| run(&["r"], id, prompt)).collect();
    let trace = traces(lines(&runs)).remove(0);
    let later = trace.user_turns.iter().filter(|turn| !turn.is_task).map(|turn| &turn.text);
    assert_eq!(later.collect::<Vec<_>>(), ["yes", "yes"]);
}

#[test]
fn a_question_in_a_numbered_observation_opens_no_trace() {
    let output = "FAQ\nQuestion: how?\nSo.\nQuestion: why?";
    let run = format!(
        "Question: Q\nThought 1: t\nAction 1: ls\nObservation 1: {output}\nThought 2: u\nAction 2: pwd\nObservation 2: /\n"
    );
    let found = traces(run.repeat(2));
    assert_eq!(found.iter().map(|trace| trace.steps.len()).collect::<Vec<_>>(), [2, 2]);
    assert_eq!(found[1].steps[0].0["observation"], Json::from(output));

    let bare = "Question: R\nThought: t\nAction: ls\nObservation: o\nObservation 3: quoted\n";
    assert_eq!(traces(run + bare).len(), 2);
}

#[test]
fn a_file_of_messages_that_is_cut_off_says_that_they_are_left_out() {
    let message = |at| json!({"conversation_id": at, "role": "user", "content": "Hi ".repeat(99)});
    let packed = gzip(lines(&(0..3_000).map(message).collect::<Vec<_>>()));
    let found = read(&packed[..packed.len() - 20]);
    assert!(found.traces.is_empty() && found.problem().ends_with("are left out"), "{found:?}");
}
