use std::time::Duration;

use emend_domain::config::{Assignment, Mapping, Registration, Strategy};
use emend_domain::project::{Editing, QuestionKind};

use crate::support::{SCHEME, load, utf16};

#[test]
fn the_least_config_has_every_default() {
    let loaded = load(SCHEME).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    let config = loaded.config;
    assert_eq!(config.project.editing, Editing { name: "fix".into(), ..Editing::default() });
    assert_eq!((config.mapping, config.assignment), (Mapping::default(), Assignment::default()));
    assert_eq!(config.registration, Registration::Closed);
    assert!(config.output_dir.is_absolute() && config.output_dir.ends_with("annotation_output"));
}

const FULL: &str = "
annotation_task_name: Café
task_dir: study
data_files: [a.jsonl, {path: b.csv, type: csv, encoding: cp1252, format: flat}]
data_directory: more
item_properties: {id_key: uid, text_key: goal}
output_annotation_dir: out/
user_config: {allow_all_users: yes}
num_annotators_per_item: {default: 2}
max_annotations_per_user: -1
assignment_strategy: least_annotated
lease_minutes: 0.5
public_url: https://example.org/tools/emend
guidelines: Keep edits small, as in rules.md
instance_display:
  fields:
    - {key: moves, type: eval_trace, display_options: {pane_labels: [Why], max_output_lines: 5}}
annotation_schemes:
  - {annotation_type: trajectory_edit, name: fix, steps_key: moves, step_text_key: code, allow_step_changes: false}
  - annotation_type: trajectory_eval
    name: score
    error_types: [slip, {name: tool, subtypes: [wrong, missing]}]
    severities: [{name: small, weight: -0.5}]
  - {annotation_type: multiselect, name: tags, labels: [no, 2, {name: loop, tooltip: Repeats}]}
  - {annotation_type: likert, name: ease, size: 3, min_label: Hard, max_label: Easy}
  - {annotation_type: text, name: notes}
";

#[test]
fn every_key_is_read() {
    let loaded = load(FULL).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    let (config, project) = (&loaded.config, &loaded.config.project);
    let paths = ["study/a.jsonl", "study/b.csv", "study/more"];
    assert_eq!(config.sources.len(), 3);
    assert!(config.sources.iter().zip(paths).all(|(source, path)| source.path.ends_with(path)));
    assert_eq!(config.sources[1].encoding.as_deref(), Some("cp1252"));
    assert_eq!(config.sources[1].format.as_deref(), Some("flat"));
    assert!(config.output_dir.ends_with("study/out"));
    let Mapping { id_key, text_key, steps_key, .. } = &config.mapping;
    assert_eq!([&**id_key, text_key.as_ref().unwrap(), steps_key], ["uid", "goal", "moves"]);
    assert_eq!(config.registration, Registration::Open);
    let (strategy, lease) = (Strategy::LeastAnnotated, Duration::from_secs(30));
    assert_eq!(
        config.assignment,
        Assignment { annotators_per_trace: Some(2), quota: None, strategy, lease }
    );
    assert_eq!(config.public_url.as_deref(), Some("https://example.org/tools/emend/"));
    assert_eq!(config.guidelines.as_deref(), Some("Keep edits small, as in rules.md"));
    assert_eq!(project.editing.editable_fields, ["code"]);
    assert!(project.panes.open_first && !project.editing.allow_step_changes);
    assert_eq!(project.panes.pane_labels, ["Why", "Calls", "Final answer"]);
    let scoring = project.scoring.as_ref().unwrap();
    assert_eq!((scoring.error_types[1].subtypes.len(), scoring.severities[0].weight), (2, -0.5));
    let labels = |at: usize| {
        project.questions[at].labels.iter().map(|label| &*label.name).collect::<Vec<_>>()
    };
    assert_eq!([labels(0), labels(1)], [["no", "2", "loop"], ["1", "2", "3"]]);
    assert_eq!(project.questions[2].kind, QuestionKind::Text);
}

#[test]
fn a_config_saved_on_windows_is_the_same() {
    let crlf = FULL.replace('\n', "\r\n");
    for bytes in [format!("\u{feff}{crlf}").into_bytes(), utf16(&crlf, u16::to_le_bytes)] {
        assert_eq!(load(bytes).unwrap().config.project, load(FULL).unwrap().config.project);
    }
}

#[test]
fn a_project_that_only_scores_has_nothing_editable() {
    let config = load(SCHEME.replace("_edit", "_eval") + "    steps_key: moves").unwrap().config;
    let editing = config.project.editing;
    assert!(
        editing.editable_fields.is_empty()
            && !editing.edit_final_answer
            && !editing.allow_step_changes
    );
    assert_eq!(config.mapping.steps_key, "moves");
}

#[test]
fn guidelines_may_be_a_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("our rules.md"), "\u{feff}# Rules").unwrap();
    let path = folder.path().join("config.yaml");
    std::fs::write(&path, format!("{SCHEME}annotation_instructions: our rules.md")).unwrap();
    assert_eq!(emend_formats::config::load(&path).unwrap().config.guidelines.unwrap(), "# Rules");
}

#[test]
fn an_error_names_the_line_and_the_key() {
    let cases = [
        (
            "    show_dif: true",
            "4: `annotation_schemes.show_dif` is not a key; did you mean `show_diff`?",
        ),
        ("\ndata_file:\n  - a.jsonl", "5: `data_file` is not a key; did you mean `data_files`?"),
        (
            "    allow_reset: maybe",
            "4: `annotation_schemes.allow_reset` must be true or false, not `maybe`",
        ),
        (
            "  - annotation_type: raido",
            "4: `annotation_schemes.annotation_type` cannot be `raido`; did you mean `radio`?",
        ),
        ("  - annotation_type: radio\n    name: ok", "4: `annotation_schemes` needs `labels`"),
        (
            "  - annotation_type: radio\n    name: ok\n    lables: [a]",
            "6: `annotation_schemes.lables` is not a key; did you mean `labels`?",
        ),
        (
            "  - annotation_type: text\n    name: fix",
            "5: `annotation_schemes.name` is `fix` in two schemes",
        ),
        ("data_files:\n  - a\n  - [b]", "6: `data_files` must be text, not a list"),
        ("lease_minutes: 0", "4: `lease_minutes` must be a number above 0"),
        (
            "num_annotators_per_item: 2\nmax_annotations_per_item: 3",
            "5: `max_annotations_per_item` disagrees with",
        ),
        ("public_url: example.org", "4: `public_url` must be an address"),
        ("guidelines: gone.md", "4: `guidelines` names "),
        ("\tport: 1", "4: not valid YAML"),
    ];
    for (yaml, start) in cases {
        let message = load(format!("{SCHEME}{yaml}\n")).unwrap_err();
        assert!(message.starts_with(&format!("config.yaml:{start}")), "{message}");
    }
    assert_eq!(
        load("").unwrap_err(),
        "config.yaml:1: the config must be a set of keys, not nothing"
    );
}

#[test]
fn each_key_that_is_not_acted_on_gets_one_warning() {
    let yaml = "    label_requirement: {required: true}
  - {annotation_type: radio, name: a, labels: [x], label_requirement: {}}
  - {annotation_type: slider, name: b, min_value: 1}
require_password: false
user_config: {users: [annotator-a]}
assignment_strategy: active_learning
our_own_note: 1
";
    let expected = [
        "4: `annotation_schemes.label_requirement` is a Potato key that emend does not act on",
        "6: `annotation_schemes.annotation_type` is `slider`, a Potato scheme that emend does not show",
        "8: `user_config.users` is a Potato key that emend does not act on",
        "9: `assignment_strategy` is `active_learning`, which emend does not have; it uses `fixed_order`",
        "7: `require_password` is a Potato key that emend does not act on",
        "10: `our_own_note` is not a key that emend knows, and is ignored",
    ];
    let warnings = load(format!("{SCHEME}{yaml}")).unwrap().warnings;
    assert_eq!(warnings, expected.map(|warning| format!("config.yaml:{warning}")));
}

#[test]
fn a_line_that_will_not_do_what_it_seems_to_gets_a_warning() {
    let yaml = "    editable_fields: [acton, plan, final_answer]\nedit_final_answer: true\n";
    let expected = [
        "4: `annotation_schemes.editable_fields` lists `acton`; did you mean `action`?",
        "4: `annotation_schemes.editable_fields` lists `final_answer`, which needs `edit_final_answer: true`",
        "5: `edit_final_answer` is ignored here; emend reads it under `annotation_schemes`",
    ];
    let warnings = load(format!("{SCHEME}{yaml}")).unwrap().warnings;
    assert_eq!(warnings, expected.map(|warning| format!("config.yaml:{warning}")));
}

#[test]
fn aliases_and_merges_are_read_and_labels_stay_as_written() {
    let yaml = "  - &choice {annotation_type: radio, name: a, labels: [
no, 007, 1_000, 1.0, .inf
]}
  - {<<: *choice, name: b}
";
    let questions = load(format!("{SCHEME}{yaml}")).unwrap().config.project.questions;
    let labels: Vec<_> = questions[1].labels.iter().map(|label| &*label.name).collect();
    assert_eq!((&*questions[1].name, labels), ("b", vec!["no", "007", "1_000", "1.0", ".inf"]));
}

#[test]
fn yaml_is_read_as_libyaml_reads_it() {
    let cases: [(&[u8], &[&str]); 6] = [
        (b"[+, -]", &["+", "-"]),
        (b"[\"a\"# comment\n      , b]", &["a", "b"]),
        (b"[\n\ta,\n\tb]", &["a", "b"]),
        (b"[!!timestamp 2020-01-01, b]", &["2020-01-01", "b"]),
        (b"[a, b] # caf\xe9", &["a", "b"]),
        (b"[0.00001, 1.50]", &["0.00001", "1.5"]),
    ];
    let start = format!("\u{feff}{SCHEME}  - annotation_type: radio\n    name: a\n    labels: ");
    for (written, expected) in cases {
        let project = load([start.as_bytes(), written].concat()).unwrap().config.project;
        let labels = project.questions[0].labels.iter().map(|label| &*label.name);
        assert_eq!(Vec::from_iter(labels), expected);
    }
}

#[test]
fn endless_nesting_is_refused() {
    let message = load(format!("{SCHEME}a: {}", "[".repeat(1 << 20))).unwrap_err();
    assert_eq!(message, "config.yaml:4: more than 1000 brackets are open");
}

#[test]
fn a_config_in_another_encoding_is_refused_with_its_line() {
    let message = load([SCHEME.as_bytes(), b"# caf\xe9"].concat()).unwrap_err();
    assert_eq!(message, "cannot read config.yaml: line 4 is not UTF-8; save it as UTF-8");
}
