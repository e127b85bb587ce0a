use crate::support::{gzip, pretty, read, read_as, record, records, utf16};

#[test]
fn every_layout_gives_the_same_traces() {
    let lines = records("a b c");
    let (jsonl, array) = (lines.join("\n") + "\n", format!("[{}]", lines.join(",")));
    let clean = read(&jsonl);
    assert_eq!((clean.ids(), clean.problems.len()), (vec!["a", "b", "c"], 0));
    assert_eq!(clean.traces[0].task, "Café ☕, \"a\"");
    let layouts: [Vec<u8>; 14] = [
        format!("\u{feff}{jsonl}").into(),
        jsonl.replace('\n', "\r\n").into(),
        jsonl.replace('\n', "\r").into(),
        jsonl.replace('\n', "\n\n  \n").into(),
        lines.join("\n").into(),
        lines.concat().into(),
        lines.join(",\n").into(),
        lines.join("\n\u{feff}").into(),
        lines.iter().map(|line| pretty(line)).collect::<String>().into(),
        pretty(&array).into(),
        utf16(&jsonl, u16::to_le_bytes),
        gzip(utf16(&array, u16::to_be_bytes)),
        [gzip(&lines[0]), gzip(lines[1..].join("\n"))].concat(),
        array.into(),
    ];
    for (number, layout) in layouts.iter().enumerate() {
        assert_eq!(read(layout), clean, "layout {number}");
    }
}

#[test]
fn records_that_straddle_reads_stay_whole_and_in_order() {
    let ids: Vec<String> = (0..6000).map(|number| number.to_string()).collect();
    let lines: Vec<String> = ids.iter().map(|id| record(id)).collect();
    for text in [lines.join("\n"), format!("[{}]", lines.join(","))] {
        assert_eq!(read(text).ids(), ids);
    }
}

#[test]
fn a_line_separator_and_python_numbers_are_read() {
    let found =
        read("{\"task\": \"a\u{2028}b\", \"score\": NaN, \"n\": 1.10, \"steps\": [\"ls\"]}\n");
    assert_eq!(found.traces[0].task, "a\u{2028}b");
    let metadata = serde_json::to_string(&found.traces[0].metadata).unwrap();
    assert_eq!(metadata, r#"{"score":null,"n":1.10}"#);
}

#[test]
fn a_line_cut_anywhere_is_reported_and_the_others_load() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(record);
    for cut in 1..b.len() {
        let cut = &b.as_bytes()[..cut];
        let middle = read([a.as_bytes(), cut, c.as_bytes(), d.as_bytes()].join(&b'\n'));
        assert_eq!(middle.ids(), ["a", "c", "d"], "{}", String::from_utf8_lossy(cut));
        assert!(middle.problem().starts_with("2: not valid JSON"), "{middle:?}");
        let last = read([a.as_bytes(), cut].join(&b'\n'));
        assert_eq!((last.ids(), &last.problem()[..3]), (vec!["a"], "2: "));
    }
}

#[test]
fn the_last_of_a_thousand_lines_is_cut_off() {
    let text: Vec<String> = (1..=1000).map(|number| record(&number.to_string())).collect();
    let text = text.join("\r\n");
    let found = read(&text[..text.len() - 20]);
    assert_eq!(found.traces.len(), 999);
    assert!(found.problem().starts_with("1000: not valid JSON: the JSON ends too early"));
}

/// In quadratic time this would take minutes.
#[test]
fn many_lines_that_are_never_closed_are_each_refused() {
    let found = read("{\"a\":\n".repeat(30_000) + &record("last"));
    assert_eq!((found.ids(), found.problems.len()), (vec!["last"], 30_000));
}

#[test]
fn a_banner_is_one_bad_line() {
    let found = read(format!("Run started, 2 tasks\n{}", records("a b").join("\n")));
    assert_eq!((found.ids(), &found.problem()[..17]), (vec!["a", "b"], "1: not valid JSON"));
}

#[test]
fn a_broken_item_of_a_pretty_array_is_named_by_its_line() {
    let text = pretty(&format!("[{}]", records("a b c").join(",")));
    let line = 1 + text.lines().position(|line| line.contains(r#""id": "b""#)).unwrap();
    for broken in [r#""id": "b,"#, r#""id": b,"#, r#""id" {"b": 1},"#] {
        let found = read(text.replace(r#""id": "b","#, broken));
        assert_eq!(found.ids(), ["a", "c"], "{broken}");
        assert!(found.problem().starts_with(&format!("{line}: not valid JSON")), "{found:?}");
    }
}

#[test]
fn an_array_that_is_cut_off_says_so() {
    let found = read(format!("[{},\n{}", record("a"), record("b")));
    assert_eq!((found.ids(), found.problem()), (vec!["a", "b"], "the array is cut off at line 2"));
}

#[test]
fn arrays_of_messages_are_one_trace_each() {
    let chat = |task| {
        format!(
            r#"[{{"role": "user", "content": "{task}"}}, {{"role": "assistant", "content": "Hi"}}]"#
        )
    };
    let lines = read(format!("{}\n{}\n", chat("one"), chat("two")));
    let tasks: Vec<_> = lines.traces.iter().map(|trace| &trace.task).collect();
    assert_eq!(tasks, ["one", "two"]);
    assert_eq!(read(pretty(&chat("one")) + &pretty(&chat("two"))), lines);
}

#[test]
fn an_id_comes_from_the_content_where_there_is_none() {
    let found = read(concat!(
        r#"{"task": "a", "steps": ["ls"]} {"task":"a","steps":["ls"]} {"task": "b", "steps": ["ls"]}"#,
        r#"{"id": 7, "steps": ["ls"]} {"id": "..", "steps": ["ls"]}"#
    ));
    let [first, same, other, number, dots] = found.ids()[..] else { panic!("{found:?}") };
    assert_eq!((first, first.len(), number), (same, 16, "7"));
    assert_ne!(first, other);
    assert!(dots.starts_with("..-"));
}

#[test]
fn another_encoding_is_refused_unless_it_is_named() {
    let bytes =
        b"{\"id\": \"a\", \"steps\": [\"ls\"]}\n{\"id\": \"caf\xe9\", \"steps\": [\"ls\"]}\n";
    for encoding in [None, Some("utf-8")] {
        assert!(read_as(bytes, encoding).problem().starts_with("2: the text is not UTF-8"));
    }
    assert_eq!(read_as(bytes, Some("latin_1")).ids(), ["a", "café"]);
}

#[test]
fn a_file_with_no_trace_never_passes_in_silence() {
    for empty in ["", " \n", "[]", "[\n]\n"] {
        assert_eq!(read(empty).problem(), "it holds no traces");
    }
    assert!(read("Dear diary").problem().starts_with("it is not JSON, a table"));
    assert!(read(b"\x89PNG\r\n\x1a\n\0\0\0").problem().starts_with("it is not text"));
    let unknown = read(r#"{"goal": "x", "moves": [{"do": "ls"}]}"#);
    assert!(unknown.traces.is_empty() && unknown.problem().contains("moves"), "{unknown:?}");
}
