use emend_diff::{Differ, Distance, Kind, Piece, diff, distance, distance_near};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

fn without(pieces: &[Piece], kind: Kind) -> String {
    pieces.iter().filter(|piece| piece.kind != kind).map(|piece| piece.text).collect()
}

#[test]
fn typing_among_other_changes_gives_the_diff_of_the_whole_texts() {
    let text = |word: &str| (0..30).map(|at| format!("line {at} holds {word}{at}\n")).collect();
    let [old, mut new]: [String; 2] = ["x", "yy"].map(text);
    let mut differ = Differ::default();
    for place in ["line 0 ", "line 17 holds y", "yy29\n"] {
        let start = new.find(place).unwrap() + place.len();
        for (at, key) in "some more words, typed in".char_indices() {
            new.insert(start + at, key);
            assert_eq!(differ.diff(&old, &new), diff(&old, &new), "{new}");
        }
    }
}

#[test]
fn a_passage_that_is_typed_back_in_is_matched_again() {
    let old: String = (0..200).map(|at| format!("w{at} ")).collect();
    // Its first words match the end of the original, and what follows them does not.
    let typed = format!("w190 w191 w192 w193 w194 w195 w196 {}", &old[..300]);
    let mut differ = Differ::default();
    let last = (0..=typed.len()).map(|end| differ.diff(&old, &typed[..end])).last().unwrap();
    assert!(last.iter().any(|piece| piece.kind == Kind::Same && piece.text.len() > 280));
}

const TEXT: &str = "[ab_(. \n\r\té東カ👍🏽\u{301}\u{200d}]{0,200}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn each_key_leaves_a_diff_of_both_texts_and_exact_distances(
        olds in [TEXT, TEXT],
        mut new in TEXT,
        keys in prop::collection::vec((any::<Index>(), 0..5usize, "[a 東\u{301}]{0,2}"), 25),
    ) {
        let (mut differ, mut last) = (Differ::default(), Distance::default());
        for (number, (place, deleted, typed)) in keys.into_iter().enumerate() {
            let old = &olds[number / 20];
            let at = place.index(new.len() + 1);
            new.replace_range(new.floor_char_boundary(at)..new.floor_char_boundary(at + deleted), &typed);
            let pieces = differ.diff(old, &new);
            prop_assert_eq!(&without(&pieces, Kind::Added), old);
            prop_assert_eq!(&without(&pieces, Kind::Removed), &new);
            last = distance_near(old, &new, last);
            prop_assert_eq!(last, distance(old, &new));
        }
    }
}
