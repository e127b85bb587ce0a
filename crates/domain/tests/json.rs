use emend_domain::Json;

#[test]
fn numbers_and_key_order_come_out_as_they_went_in() {
    let text = r#"{"z":107505301260286111999,"a":1.10,"m":[-0,1E5,2e-7],"s":"é\n"}"#;
    assert_eq!(Json::parse(text).unwrap().to_string(), text);
    assert_eq!(serde_json::from_str::<Json>(text).unwrap().to_string(), text);
}

#[test]
fn a_string_reads_as_in_serde_json_whatever_stands_at_any_place() {
    let pieces = (0..128_u8).map(|byte| char::from(byte).to_string());
    for piece in pieces.chain(["é", "👍", "\\\"", "\\\\", "\\u00e9"].map(String::from)) {
        for (before, after) in (0..18).flat_map(|before| [(before, 0), (before, 9)]) {
            let text = format!("\"{}{piece}{}\"", "!".repeat(before), "#".repeat(after));
            let expected = serde_json::from_str::<String>(&text).ok().map(Json::from);
            assert_eq!(Json::parse(&text).ok(), expected, "{text:?}");
        }
    }
}

#[test]
fn what_python_writes_beyond_the_standard_is_read_only_leniently() {
    let text = r#"[NaN, -Infinity, "cut \ud83d here", "\ud83d\udc4d"]"#;
    assert_eq!(
        Json::parse_lenient(text).unwrap().to_string(),
        "[null,null,\"cut \u{fffd} here\",\"👍\"]"
    );
    assert!(Json::parse(text).is_err());
}

#[test]
fn an_error_names_the_place_and_the_cause() {
    let error = |text: &str| Json::parse(text).unwrap_err().to_string();
    assert_eq!(error("{\"é\": 1,\n \"b\" 2}"), "colon expected at line 2, column 6");
    assert_eq!(error(r#"{"a": "b"#), "the JSON ends too early at line 1, column 9");
    assert!(error(&"[".repeat(129)).starts_with("nested deeper than the limit of 128"));
    assert!(Json::parse(&("[".repeat(128) + &"]".repeat(128))).is_ok());
}
