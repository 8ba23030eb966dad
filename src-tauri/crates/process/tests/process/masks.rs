use belay_process::Masks;
use proptest::prelude::*;

fn masks() -> Masks {
    let mut masks = Masks::default();
    masks.add("abc", "<1>");
    masks.add("abcab", "<2>");
    masks
}

#[test]
fn the_longer_of_two_secrets_is_hidden_whole() {
    assert_eq!(&*masks().hide_bytes(b"abcab abc ab"), b"<2> <1> ab");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn hiding_leaves_no_secret_and_can_be_reversed(text in "[abcé ]{0,24}") {
        let mut hidden = text.clone();
        masks().hide(&mut hidden);
        prop_assert!(!hidden.contains("abc"));
        prop_assert_eq!(masks().reveal(&hidden), text);
    }
}
