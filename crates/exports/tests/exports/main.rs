//! Corrections in, files out.

mod audit;
mod edits;
mod properties;
mod training;

use std::collections::BTreeMap;

use emend_domain::api::export::{FileEntry, Format, Manifest, Reason, Selection};
use emend_domain::project::Scoring;
use emend_domain::{Project, Trace};
use emend_exports::{Export, Files, Submission};
use serde_json::{Value, json};

struct Exported {
    files: BTreeMap<&'static str, String>,
    manifest: Manifest,
}

impl Exported {
    fn rows(&self, file: &str) -> Vec<Value> {
        self.files[file].lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn entry(&self, file: &str) -> &FileEntry {
        self.manifest.files.iter().find(|entry| entry.name == file).unwrap()
    }

    fn left_out(&self, file: &str) -> Vec<(Reason, u64)> {
        self.entry(file).left_out.clone().into_iter().filter(|(_, count)| *count > 0).collect()
    }
}

fn trace(json: impl ToString) -> Trace {
    serde_json::from_str(&json.to_string()).unwrap()
}

fn edit(step_index: impl Into<Option<usize>>, field: &str, text: &str) -> Value {
    json!({"step_index": step_index.into(), "field": field, "text": text})
}

fn answer(text: &str) -> Value {
    edit(None, "final_answer", text)
}

fn still_right(step_index: usize, field: &str) -> Value {
    json!({"step_index": step_index, "field": field, "still_right": true})
}

fn submission(correction: &Value) -> Submission {
    let correction = serde_json::from_value(correction.clone()).unwrap();
    Submission { annotator: "annotator-a".into(), correction, ..Submission::default() }
}

fn export(format: Format, trace: &Trace, correction: &Value) -> Exported {
    export_all(format, Selection::default(), &[(trace.clone(), vec![submission(correction)])])
}

/// Each trace is a batch of its own.
fn export_all(format: Format, selection: Selection, work: &[(Trace, Vec<Submission>)]) -> Exported {
    let project = Project { scoring: Some(Scoring::default()), ..Project::default() };
    let export = Export::new(format, selection, &project);
    let (mut files, mut chunks) = (Files::new(&export).with_checksums(), Vec::new());
    for (trace, submissions) in work {
        let mut batch = export.batch();
        export.render(trace, submissions, &mut batch).unwrap();
        chunks.extend(files.append(batch));
    }
    let finished = files.finish(0);
    let names = export.file_names().into_iter();
    let mut files: BTreeMap<_, _> = names.map(|name| (name, String::new())).collect();
    for chunk in chunks.into_iter().chain(finished.chunks) {
        files.get_mut(chunk.file).unwrap().push_str(str::from_utf8(&chunk.bytes).unwrap());
    }
    Exported { files, manifest: finished.manifest }
}
