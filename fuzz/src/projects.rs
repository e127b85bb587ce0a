//! What reads a project's files. Whatever is accepted goes on through the store's JSON to the exports.

use std::io::Write;

use emend_domain::api::export::{Format, Selection};
use emend_domain::config::Mapping;
use emend_domain::correction::Edit;
use emend_domain::project::Scoring;
use emend_domain::{Correction, Project, Trace, apply};
use emend_exports::{Export, Files, Submission};
use emend_formats::input::{self, Options};
use emend_formats::potato::State;
use serde_json::json;
use serde_json::value::RawValue;
use tempfile::NamedTempFile;

/// Any file of traces: the record splitter, tables and every reader.
pub fn file(bytes: &[u8]) {
    for trace in import(bytes).iter().take(2) {
        let answer = Edit::new(None, trace.answer_field(), "Another answer.");
        submit(trace, &Correction { edits: vec![answer], ..Correction::default() });
    }
}

/// An agent's own words, in one of the places where emend parses them: ReAct, Hermes tags, Python
/// literals, and free-text actions on their way to a trainer. The first byte picks the place.
pub fn agent_text(bytes: &[u8]) {
    let Some((place, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let record = match place % 5 {
        0 => return file(text.as_bytes()),
        1 => json!({"task": "Task", "steps": [{"action": text, "observation": "Result"}]}),
        2 => json!({"conversations": [
            {"from": "system", "value": text}, {"from": "human", "value": "Task"},
            {"from": "gpt", "value": text}, {"from": "tool", "value": text}]}),
        3 => json!({"messages": [{"role": "user", "content": "Task"},
            {"role": "assistant", "content": text}, {"role": "user", "content": text},
            {"role": "assistant", "tool_calls": [
                {"id": "1", "function": {"name": "f", "arguments": text}}]}]}),
        _ => json!({"log": text}),
    };
    file(record.to_string().as_bytes());
}

/// A correction on the first line, and then a file of traces.
pub fn correction(bytes: &[u8]) {
    let (line, traces) = first_line(bytes);
    if let Ok(correction) = serde_json::from_slice(line) {
        import(traces).iter().take(2).for_each(|trace| submit(trace, &correction));
    }
}

/// Potato's `user_state.json` on the first line, and then a file of traces.
pub fn potato_state(bytes: &[u8]) {
    let (line, traces) = first_line(bytes);
    let Ok(state) = State::read(on_disk(line).path()) else { return };
    for trace in import(traces).iter().take(2) {
        for recovered in state.work.iter().filter_map(|work| work.recover(trace, &project())) {
            apply(trace, &recovered.correction).unwrap();
            submit(trace, &recovered.correction);
        }
    }
}

/// A config loads, or the error names the file.
pub fn config(bytes: &[u8]) {
    let file = on_disk(bytes);
    if let Err(error) = emend_formats::config::load(file.path()) {
        assert!(error.to_string().contains(file.path().to_str().unwrap()), "{error}");
    }
}

fn first_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').unwrap_or(0))
}

fn on_disk(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    file.reopen().unwrap().write_all(bytes).unwrap();
    file
}

/// A file gives a trace or a problem, and each trace can be read back from the store.
fn import(bytes: &[u8]) -> Vec<Trace> {
    let options = Options { mapping: &Mapping::default(), format: None, encoding: None };
    let mut found = Vec::new();
    let outcome = input::read(on_disk(bytes).as_file(), options, &mut |batch| {
        found.extend(batch);
        Ok(())
    });
    assert!(outcome.is_err() || !found.is_empty());
    found.into_iter().flatten().map(|entry| serde_json::from_str(&entry.json()).unwrap()).collect()
}

fn project() -> Project {
    let scoring = Scoring { name: "verdicts".into(), ..Scoring::default() };
    let mut project = Project { scoring: Some(scoring), ..Project::default() };
    project.editing.name = "fix".into();
    project.editing.editable_fields = ["thought", "text", "action"].map(String::from).into();
    project.editing.edit_final_answer = true;
    project
}

/// What may be submitted means the same once it is stored, and gives JSON in every format.
fn submit(trace: &Trace, correction: &Correction) {
    let project = project();
    if correction.check_submission(trace, &project).is_err() {
        return;
    }
    let stored = serde_json::to_string(&correction.measured(trace).unwrap()).unwrap();
    let stored: Correction = serde_json::from_str(&stored).unwrap();
    let [sent, kept] = [correction, &stored].map(|correction| {
        let corrected = apply(trace, correction).unwrap();
        let steps: Vec<_> =
            corrected.steps().map(|it| (it.step.clone(), it.stale.clone())).collect();
        (steps, corrected.ending)
    });
    assert_eq!(sent, kept);

    let submissions = [Submission { correction: stored, ..Submission::default() }];
    for format in Format::ALL {
        let export = Export::new(format, Selection::default(), &project);
        let mut batch = export.batch();
        export.render(trace, &submissions, &mut batch).unwrap();
        let chunks = Files::new(&export).append(batch);
        for chunk in chunks.iter().filter(|chunk| chunk.file.ends_with(".jsonl")) {
            for line in str::from_utf8(&chunk.bytes).unwrap().lines() {
                serde_json::from_str::<&RawValue>(line).unwrap();
            }
        }
    }
}
