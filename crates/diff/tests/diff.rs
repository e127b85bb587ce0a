use emend_diff::{Distance, Kind, Node, as_typed, diff, distance, keep_line_ends, markup, nearest};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn spelt(nodes: &[Node]) -> String {
    let spell = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(style, children) => {
            let (tag, class) = style.element();
            let class = class.map(|class| format!(" class=\"{class}\"")).unwrap_or_default();
            format!("<{tag}{class}>{}</{tag}>", spelt(children))
        }
    };
    nodes.iter().map(spell).collect()
}

fn html(old: &str, new: &str) -> String {
    spelt(&markup(&diff(old, new), usize::MAX, None).nodes)
}

#[test]
fn a_typo_in_code_marks_one_word_and_its_letters() {
    let (old, new) = ("web_search(queyr='SF weather')", "web_search(query='SF weather')");
    assert_eq!(
        html(old, new),
        "web_search(<del>que<mark>yr</mark></del><ins>que<mark>ry</mark></ins>='SF weather')"
    );
    assert_eq!(distance(old, new), Distance { chars: 2, words: 1, at_most: false });
}

#[test]
fn an_insertion_between_other_changes_stays_in_one_piece() {
    assert_eq!(
        html("f(a;b) + g", "h(a+u;v;b) + k"),
        "<del>f</del><ins>h</ins>(a<ins>+u;v</ins>;b) + <del>g</del><ins>k</ins>"
    );
}

#[test]
fn japanese_marks_only_the_city() {
    let (old, new) = ("東京の天気を調べる", "大阪の天気を調べる");
    assert_eq!(html(old, new), "<del>東京</del><ins>大阪</ins>の天気を調べる");
    assert_eq!(distance(old, new).chars, 2);
}

#[test]
fn unspaced_scripts_count_word_segments() {
    assert_eq!(
        distance("ロンドンの今日の天気を検索します。", "パリの明日の天気を検索します。").words,
        2
    );
    assert_eq!(distance("서울 날씨 검색", "부산 날씨 검색").words, 1);
}

#[test]
fn an_emoji_is_one_character_and_is_never_split() {
    assert_eq!(distance("👍", "👎").chars, 1);
    assert_eq!(html("ok 👍🏽", "ok 👍🏿"), "ok <del>👍🏽</del><ins>👍🏿</ins>");
}

#[test]
fn indentation_is_a_visible_edit() {
    let (old, new) = ("if x:\n\treturn", "if x:\n  return");
    let space = "<span class=\"space\"> </span>";
    assert_eq!(
        html(old, new),
        format!("if x:\n<del><span class=\"tab\">\t</span></del><ins>{space}{space}</ins>return")
    );
    assert_eq!(distance(old, new), Distance { chars: 2, words: 0, at_most: false });
}

#[test]
fn only_a_rewrite_that_would_take_minutes_to_count_gets_an_upper_bound() {
    let (old, new) = ("a".repeat(200_000), "b".repeat(800_000));
    assert_eq!(distance(&old, &new), Distance { chars: 800_000, words: 1, at_most: true });
    assert_eq!(distance("a b", &new), Distance { chars: 799_999, words: 2, at_most: false });
    let far_apart = distance(&format!("x{old}x"), &format!("y{old}y"));
    assert_eq!(far_apart, Distance { chars: 2, words: 1, at_most: false });

    // Each of these would be counted exactly by itself.
    let mut fields = vec![(&old[..40_000], &new[..160_000]); 25];
    fields.push(("queyr", "query"));
    let counted = emend_diff::distances(&fields);
    assert!(counted[0].at_most);
    assert_eq!(counted[25], Distance { chars: 2, words: 1, at_most: false });
}

#[test]
fn a_long_diff_is_folded_and_held_to_its_limit() {
    let padding = "same ".repeat(10_000);
    let (old, new) = (format!("{padding}old {padding}"), format!("{padding}new {padding}"));
    let drawn = markup(&diff(&old, &new), 1_000, None);
    let html = spelt(&drawn.nodes);
    assert!(html.len() < 400 && !drawn.cut && html.contains("<del>old</del><ins>new</ins>"));

    let drawn = markup(&diff(&"a".repeat(50_000), &"b".repeat(50_000)), 1_000, None);
    let html = spelt(&drawn.nodes);
    assert!(html.len() < 1_200 && drawn.cut && html.contains("<del>a") && html.contains("<ins>b"));
}

#[test]
fn a_diff_past_its_limit_shows_the_place_that_is_asked_for() {
    let text = |word: &str| (0..500).map(|at| format!("line {at}: {word}{at}\n")).collect();
    let [old, new]: [String; 2] = ["x", "yy"].map(text);
    let pieces = diff(&old, &new);
    for at in 0..500 {
        let word = format!("yy{at}");
        let drawn = markup(&pieces, 300, new.find(&format!("{word}\n")));
        let element = spelt(&drawn.nodes[drawn.focus.unwrap()..][..1]);
        assert_eq!(
            element.replace("<mark>", "").replace("</mark>", ""),
            format!("<ins>{word}</ins>")
        );
        assert!(drawn.cut && drawn.nodes.len() < 100);
    }
}

#[test]
fn line_ends_survive_a_textarea() {
    let original = "\nls\r\ncd /tmp\r\n";
    assert_eq!(keep_line_ends(original, "ls\ncd /tmp\n"), original);
    assert_eq!(keep_line_ends(original, "\npwd\ncd /tmp\n"), "\npwd\r\ncd /tmp\r\n");
    assert_eq!(keep_line_ends(original, "\nls\nnew\ncd /tmp\n"), "\nls\r\nnew\r\ncd /tmp\r\n");
    assert_eq!(keep_line_ends("a\r\nb", "a\nb\nc"), "a\r\nb\r\nc");
    assert_eq!(keep_line_ends("a\nb", "a\r\nc"), "a\nc");
}

#[test]
fn nearest_suggests_only_what_is_close() {
    assert_eq!(nearest("queyr", ["limit", "query"]), Some("query"));
    assert_eq!(nearest("city", ["limit", "query"]), None);
}

fn naive<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, left) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, right) in b.iter().enumerate() {
            let best = (diagonal + usize::from(left != right)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

/// Two texts with a shared start and end, as an edit leaves them.
fn pair(alphabet: &'static str) -> impl Strategy<Value = (String, String)> {
    let text = || proptest::string::string_regex(&format!("({alphabet}){{0,90}}")).unwrap();
    (text(), text(), text(), text())
        .prop_map(|(head, a, b, tail)| (format!("{head}{a}{tail}"), format!("{head}{b}{tail}")))
}

const ANYTHING: &str = "[ab_(. \n\r\té東京カナ👍🏽\u{301}\u{200d}م]";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_diff_rebuilds_both_texts((old, new) in pair(ANYTHING)) {
        let pieces = diff(&old, &new);
        let without = |kind| pieces.iter().filter(|piece| piece.kind != kind).map(|piece| piece.text).collect::<String>();
        prop_assert_eq!(without(Kind::Added), &*old);
        prop_assert_eq!(without(Kind::Removed), &*new);
        prop_assert_eq!(html(&old, &new).contains("<ins>") || html(&old, &new).contains("<del>"), old != new);
    }

    #[test]
    fn character_distance_agrees_with_a_naive_one((old, new) in pair(ANYTHING)) {
        let [a, b] = [&old, &new].map(|text| text.chars().collect::<Vec<_>>());
        prop_assert_eq!(distance(&old, &new).chars, naive(&a, &b));
    }

    #[test]
    fn word_distance_agrees_with_a_naive_one((old, new) in pair("[abé( \n]")) {
        let [a, b] = [&old, &new].map(|text| text.split_whitespace().collect::<Vec<_>>());
        prop_assert_eq!(distance(&old, &new).words, naive(&a, &b));
    }

    #[test]
    fn each_ideograph_is_a_word((old, new) in pair("[東京天。 ]")) {
        let [a, b] = [&old, &new].map(|text| text.chars().filter(|c| *c != ' ').collect::<Vec<_>>());
        prop_assert_eq!(distance(&old, &new).words, naive(&a, &b));
    }

    #[test]
    fn keeping_line_ends_changes_nothing_else((original, typed) in pair("[ab\r\n]")) {
        prop_assert_eq!(keep_line_ends(&original, &as_typed(&original)).into_owned(), &*original);
        let kept = keep_line_ends(&original, &typed);
        prop_assert_eq!(as_typed(&kept).trim_start_matches('\n').to_owned(), as_typed(&typed).trim_start_matches('\n').to_owned());
        prop_assert_eq!(keep_line_ends(&original, &kept), &*kept);
    }
}
