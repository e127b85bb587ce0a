use crate::support::{read, utf16};

const JSONL: &str = r#"{"id": "007", "task": "List, then\ncount", "steps": [{"action": "ls \"a;b\""}], "final_answer": "[1]"}
{"id": "b", "task": "東京", "steps": ["pwd"]}"#;

/// With `¦` for the separator.
const TABLE: &str = r#"id¦task¦steps¦final_answer
007¦"List, then
count"¦"[{""action"": ""ls \""a;b\""""}]"¦[1]
b¦東京¦"[""pwd""]"¦
"#;

pub fn csv() -> String {
    TABLE.replace('¦', ",")
}

#[test]
fn tables_as_people_save_them_give_the_same_traces() {
    let clean = read(JSONL);
    assert_eq!(clean.ids(), ["007", "b"]);
    let tables = [
        TABLE.into(),
        format!("\u{feff}{TABLE}"),
        format!("Agent runs¦¦¦\nExported¦in May¦¦\n¦¦¦\n{TABLE}¦¦¦\n\n"),
        format!("sep=¦\n{TABLE}"),
        TABLE.replace("id¦task¦steps¦final_answer", "ID¦ Task ¦STEPS¦Final Answer"),
        format!("{TABLE}id¦task¦steps¦final_answer\n"),
        TABLE.replace(r#""[""pwd""]""#, "['pwd']"),
    ];
    for table in tables {
        for separator in [",", ";", "\t", "|"] {
            let text = table.replace('¦', separator);
            assert_eq!(read(&text), clean, "{text}");
        }
    }
    assert_eq!(read(utf16(&TABLE.replace('¦', "\t"), u16::to_le_bytes)), clean);
}

#[test]
fn a_bad_row_is_named_by_its_line_whatever_the_line_ends() {
    let text = format!("{}\nc,x,\"[{{\"\"action\"\n\nd,x,[],y,z\ne,x,[],\n", csv());
    for line_end in ["\n", "\r\n"] {
        let found = read(text.replace('\n', line_end));
        assert_eq!(found.ids(), ["007", "b", "e"]);
        assert!(
            found.problems[0].starts_with("6: the cell `steps` is not valid JSON"),
            "{found:?}"
        );
        assert!(found.problems[1].starts_with("8: the row has 5 cells"), "{found:?}");
    }
}

#[test]
fn a_space_after_each_separator_is_no_part_of_the_text() {
    let task = |table| read(table).traces.remove(0).task;
    assert_eq!(
        [task("id, task, steps\n1, Go, []"), task("id,task,steps\n1, Go,[]")],
        ["Go", " Go"]
    );
}

#[test]
fn two_columns_of_one_name_are_refused() {
    assert_eq!(
        read("id,steps,Steps\n1,[],[]\n").problem(),
        "two columns are named `steps`; rename one"
    );
}

#[test]
fn rows_of_steps_are_grouped_and_ordered_however_the_header_is_typed() {
    let rows = "a,Go.,2.0,pwd,/\nb,Stay.,1.0,id,0\na,Go.,1.0,ls,x\n";
    for header in ["Trace ID,Task,Step,Action,Observation", "TRACE_ID,TASK,STEP,ACTION,OUTPUT"] {
        let found = read(format!("{header}\n{rows}"));
        assert_eq!((found.ids(), found.problems.len()), (vec!["a", "b"], 0), "{found:?}");
        let actions = found.traces[0].steps.iter().map(|step| step.0["action"].text());
        assert_eq!(Vec::from_iter(actions), ["ls", "pwd"]);
        assert!(found.traces[0].records_results());
    }
    let found = read("Conversation ID,Role,Content\na,user,One\nb,user,Two\na,assistant,Ho\n");
    assert_eq!(Vec::from_iter(found.traces.iter().map(|trace| &trace.task)), ["One", "Two"]);
}

#[test]
fn a_header_stays_as_typed_where_its_rows_can_be_told_apart() {
    let messages = "a,1,user,One\na,2,assistant,Ho\n";
    let steps = "a,1,Hm,ls,x\na,2,So,pwd,/\n";
    let tables = [
        ("conversation_id,Turn,role,content", messages),
        ("Conversation ID,Turn,role,content", messages),
        ("trace_id,Step,thought,action,observation", steps),
        ("Trace ID,Step,thought,action,observation", steps),
        ("trace_id,Run ID,Thought,action,observation", steps),
        ("id,task,Role,Content,final_answer", "a,Go.,cook,soup,Done.\n"),
    ];
    for (header, rows) in tables {
        let as_json = rows.lines().map(|row| {
            let cells = header.split(',').zip(row.split(','));
            let members = cells.map(|(name, cell)| format!("{name:?}: {cell:?}"));
            format!("{{{}}}\n", Vec::from_iter(members).join(","))
        });
        let found = read(format!("{header}\n{rows}"));
        assert_eq!((found.traces.len(), &found), (1, &read(String::from_iter(as_json))));
    }
    let found = read(format!("Trace ID,Step,thought,action,observation\n{steps}b,1,Hm,id,0\n"));
    assert_eq!((found.ids(), found.traces[0].steps.len()), (vec!["a", "b"], 2));
}
