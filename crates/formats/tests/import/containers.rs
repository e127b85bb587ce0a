use std::io::{Cursor, Write};
use std::sync::Arc;

use emend_formats::input::find;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{gzip, read, records, utf16};

/// Two rows, with steps as a list of structs and `extra` as JSON in a cell.
pub fn parquet() -> Vec<u8> {
    let schema = "message trace {
        required int64 id;
        required binary task (STRING);
        required group steps (LIST) { repeated group list { required group element {
            optional binary thought (STRING);
            required binary action (STRING);
        } } }
        required binary extra (STRING);
    }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut ids = group.next_column().unwrap().unwrap();
    ids.typed::<Int64Type>().write_batch(&[107505301260286111, 2], None, None).unwrap();
    ids.close().unwrap();
    let mut strings = |values: &[&str], defined: Option<&[i16]>| {
        let values: Vec<ByteArray> = values.iter().map(|&value| value.into()).collect();
        let repeated = defined.map(|_| &[0, 1, 0][..]);
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<ByteArrayType>().write_batch(&values, defined, repeated).unwrap();
        column.close().unwrap();
    };
    strings(&["One", "Two"], None);
    strings(&["Look."], Some(&[2, 1, 1]));
    strings(&["ls", "pwd", "id"], Some(&[1, 1, 1]));
    strings(&[r#"{"price": 1.10}"#, "{broken"], None);
    group.close().unwrap();
    file.into_inner().unwrap()
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub const SAMPLE: &str = r#"{"id": 1, "epoch": 1, "input": "Add 1 and 1.", "target": "2", "messages": [
    {"role": "user", "content": "Add 1 and 1."}, {"role": "assistant", "content": "2"}]}"#;

#[test]
fn parquet_gives_what_the_same_rows_give_as_json() {
    let json = r#"
        {"id": 107505301260286111, "task": "One", "steps": [{"thought": "Look.", "action": "ls"}, {"action": "pwd"}], "extra": {"price": 1.10}}
        {"id": 2, "task": "Two", "steps": [{"action": "id"}], "extra": "{broken"}"#;
    assert_eq!(read(parquet()), read(json));
    assert_eq!(read(parquet()).ids(), ["107505301260286111", "2"]);
    assert!(read(&parquet()[..200]).problem().starts_with("not a readable Parquet file"));
}

#[test]
fn an_inspect_log_gives_its_samples() {
    let members =
        [("header.json", "{}"), ("samples/1_epoch_1.json", SAMPLE), ("samples/2.json", "\n{")];
    let found = read(zip(&members));
    assert_eq!((found.traces.len(), found.traces[0].task.as_str()), (1, "Add 1 and 1."));
    assert!(found.problem().starts_with("2: samples/2.json:2: not valid JSON"), "{found:?}");
    assert!(read(zip(&[("xl/workbook.xml", "")])).problem().contains("save a spreadsheet as CSV"));
}

#[test]
fn gzip_that_is_cut_off_says_so() {
    let packed = gzip(records("a b c").join("\n"));
    assert!(read(&packed[..packed.len() - 12]).problem().starts_with("the gzip data is cut off"));
}

#[test]
fn text_is_read_as_react() {
    let text = "Question: Who?\nThought 1: Look, then say.\nAction 1: Search[who]\nObservation 1: Me.\nThought 2: Done.\nAction 2: Finish[me]\n";
    let found = read(text);
    assert_eq!((found.traces[0].task.as_str(), found.problems.len()), ("Who?", 0));
    assert_eq!(read(text.replace('\n', "\r\n")), found);
}

#[test]
fn a_log_reads_the_same_with_colour_codes_or_no_break_spaces() {
    let run = "> Entering new AgentExecutor chain...\nLook.\nAction 1: weather\nAction Input: {\"city\":\"Lima\"}\nObservation 1: Sun\t20°C\nFinal Answer: Sunny.\n> Finished chain.\n";
    let plain = read(run.repeat(2));
    assert_eq!((plain.traces.len(), plain.problems.len()), (2, 0));
    let coloured = run.lines().map(|line| format!("\x1b[32;1m\x1b[1;3m{line}\x1b[0m\n"));
    assert_eq!(read(coloured.collect::<String>().repeat(2)), plain);
    let pasted = run.replace("Action ", "Action\u{a0}").replace(" Answer: ", "\u{a0}Answer:\u{a0}");
    assert_eq!(read(pasted.repeat(2)), plain);
}

#[test]
fn folders_and_globs_give_their_files_in_order() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("runs [v2]");
    let names = "b.jsonl a.JSON notes.md .hidden.json deep/c.csv out/me/user_state.json \
                 one/events/event-1.json one/events/event-2.json";
    for name in names.split(' ') {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), "").unwrap();
    }
    let found = |pattern: &str| {
        let inputs = find(&folder.join(pattern), Some(&folder.join("out")))
            .map_err(|error| error.to_string())?;
        let name =
            |path: &std::path::Path| path.strip_prefix(&folder).unwrap().display().to_string();
        Ok(inputs.iter().map(|input| name(&input.path)).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(found("").as_deref(), Ok("a.JSON b.jsonl deep/c.csv one/events"));
    assert_eq!(found("**/*.csv").as_deref(), Ok("deep/c.csv"));
    assert_eq!(found("*.parquet"), Err("no file matches this pattern".to_string()));
}

#[test]
fn real_files_read_the_same_however_they_are_saved() {
    let Some(shared) = std::env::var_os("EMEND_SHARED") else {
        return eprintln!("skipped: EMEND_SHARED is not set");
    };
    let inputs = find(&std::path::Path::new(&shared).join("traces/*/*"), None).unwrap();
    for input in inputs {
        let text = std::fs::read_to_string(&input.path).unwrap();
        let (clean, windows) = (read(&text), text.replace("\r\n", "\n").replace('\n', "\r\n"));
        assert!(!clean.traces.is_empty() && clean.problems.is_empty(), "{input:?}");
        for saved in [gzip(format!("\u{feff}\n{text}")), utf16(&windows, u16::to_le_bytes)] {
            assert!(read(saved) == clean, "{input:?}");
        }
    }
}
