//! The list of traces: filters, pages and search.

use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::{App, Client, traces};

pub fn list(client: &Client, query: &str) -> Value {
    client.get(&format!("/api/v1/traces?{query}")).ok()
}

pub fn ids(client: &Client, query: &str) -> Vec<String> {
    let id = |trace: &Value| trace["id"].as_str().unwrap().to_owned();
    list(client, query)["traces"].as_array().unwrap().iter().map(id).collect()
}

/// Searches once the index has caught up.
fn search(client: &Client, words: &str) -> Vec<String> {
    let query = format!("q={}", utf8_percent_encode(words, NON_ALPHANUMERIC));
    let caught_up = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        list(client, &query)["unindexed"] == 0
    });
    assert!(caught_up);
    ids(client, &query)
}

#[test]
fn filters_must_hold_for_the_same_annotators_work() {
    let app = App::start("", &traces(4));
    let (a, b, reviewer) = (app.annotator("a"), app.annotator("b"), app.reviewer());
    a.submit("t1", None);
    b.submit("t1", Some("fixed"));
    a.submit("t2", Some("fixed"));
    b.skip("t3", "Too long");
    for (query, expected) in [
        ("", &["t1", "t2", "t3", "t4"][..]),
        ("status=edited", &["t1", "t2"]),
        ("status=edited&annotator=a", &["t2"]),
        ("tool=web_search&status=unedited", &[]),
        ("annotator=b", &["t1", "t3"]),
        ("annotator=nobody", &[]),
        ("status=unsubmitted", &["t3", "t4"]),
        ("overlap=disputed", &["t1"]),
        ("review=pending&after=t1", &["t2"]),
    ] {
        assert_eq!(ids(&reviewer, query), expected, "{query}");
    }
    let work = json!([{"annotator": "b", "edited": null, "verdict": null, "draft": false, "skip_note": "Too long"}]);
    assert_eq!(list(&reviewer, "status=skipped")["traces"][0]["work"], work);
    assert!(reviewer.get("/api/v1/traces?status=nice").error(400).contains("unedited"));
    assert!(reviewer.get("/api/v1/traces?statsu=edited").error(400).contains("statsu"));
}

#[test]
fn pages_hold_every_trace_once_and_in_order() {
    let app = App::start("", &traces(130));
    let paged: Vec<_> =
        (1..=3).flat_map(|page| ids(&app.reviewer(), &format!("page={page}"))).collect();
    assert_eq!(paged, (1..=130).map(|number| format!("t{number}")).collect::<Vec<_>>());
    let past_the_end = list(&app.reviewer(), "page=4000000000");
    assert_eq!(
        [&past_the_end["page"], &past_the_end["pages"], &past_the_end["total"]],
        [3, 3, 130]
    );
}

#[test]
fn search_finds_words_in_any_script_and_has_no_operators() {
    let call = json!({"name": "book_table", "arguments": {"guests": 107505301260286111_u64}, "result": "Café closed"});
    let lines = [
        json!({"id": "english", "task": "Rain or shine?", "steps": [{"tool_calls": [call]}], "final_answer": "Sorry."}),
        json!({"id": "japanese", "task": "東京の天気をAPIで調べる", "steps": ["検索(ホテル)"]}),
        json!({"id": "chinese", "task": "查询北京明天的天气", "steps": ["rain()"]}),
        json!({"id": "korean", "task": "서울의 날씨를 알려줘", "steps": ["x"]}),
        json!({"id": "others", "task": "ПОГОДА الطقس في القاهرة อากาศวันนี้ मौसम", "steps": ["x"]}),
    ];
    let app = App::start("", &lines.map(|line| format!("{line}\n")).concat());
    let reviewer = app.reviewer();
    for (expected, searches) in [
        (
            &["english"][..],
            &["SHINE rain", "cafe", "book_table", "table", "guests", "107505301260286111", "sorry"]
                [..],
        ),
        (
            &["english"],
            &["rain OR shine", "\"shine", "shine*", "-shine", "(shine", "'; shine--", "shine\0"],
        ),
        (&["english", "chinese"], &["rain"]),
        (&["japanese"], &["東京", "天気を", "気", "api", "ホテル", "東京 APIで", "japanese"]),
        (&["chinese"], &["北京", "明天的天气"]),
        (&["japanese", "chinese"], &["京"]),
        (&["korean"], &["날씨", "서울"]),
        (&["others"], &["погода", "القاهرة", "อากาศ", "मौसम"]),
        (
            &[],
            &[
                "京東",
                "rain NOT shine",
                "terms:rain",
                "NEAR(rain shine)",
                "shin*",
                "\"",
                "%",
                "arguments",
            ],
        ),
    ] {
        for words in searches {
            assert_eq!(search(&reviewer, words), expected, "{words}");
        }
    }
    let long = format!("/api/v1/traces?q={}", "a".repeat(501));
    assert!(reviewer.get(&long).error(400).contains("500 characters"));
}

#[test]
fn a_trace_at_the_limits_does_not_stop_the_index() {
    let nested = format!("{}\"deepest\"{}", "[".repeat(120), "]".repeat(120));
    let words: String = (0..60_000).map(|number| format!("w{number} ")).collect();
    let long = "x".repeat(300);
    let steps = format!(r#"[{{"action": "{long}", "observation": {nested}}}, "{words}"]"#);
    let app = App::start("", &format!("{{\"id\": \"big\", \"steps\": {steps}}}\n{}", traces(1)));
    for words in ["deepest", "w40000", &long] {
        assert_eq!(search(&app.reviewer(), words), ["big"]);
    }
    assert_eq!(search(&app.reviewer(), "queyr"), ["t1"]);
}

#[test]
fn the_index_survives_a_crash_and_follows_new_and_replaced_traces() {
    let mut app = App::start("", &traces(400));
    app.restart();
    let reviewer = app.reviewer();
    assert_eq!(search(&reviewer, "take 400"), ["t400"]);
    for filter in ["", "&status=unsubmitted"] {
        let page = list(&reviewer, &format!("q=queyr&page=3{filter}"));
        let ends = json!([page["total"], page["traces"][0]["id"], page["traces"][49]["id"]]);
        assert_eq!(ends, json!([400, "t101", "t150"]));
    }

    app.project.write("traces.jsonl", traces(401).replace("take 7.", "in Lisbon."));
    app.project.run(&["import", "traces.jsonl"]).ok();
    assert_eq!(search(&reviewer, "lisbon"), ["t7"]);
    assert!(search(&reviewer, "take 7").is_empty());
    assert_eq!(search(&reviewer, "401"), ["t401"]);
    app.annotator("a").submit("t9", None);
    assert_eq!(ids(&reviewer, "q=weather&status=unedited"), ["t9"]);
}
