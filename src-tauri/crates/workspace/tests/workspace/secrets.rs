use belay_workspace::dotenv::{assignments, merge, quote};
use belay_workspace::secret_files::{hide_values, is_secret};
use proptest::prelude::*;

fn set(text: &str, key: &str, value: &str) -> String {
    merge(text, &[(key.to_owned(), value.to_owned())])
}

#[test]
fn a_merge_changes_the_value_and_nothing_around_it() {
    assert_eq!(set("# note\r\nexport A = old # why\r\nB=1", "A", "new"), "# note\r\nexport A = new # why\r\nB=1");
    assert_eq!(set("A=1\r\nB=2", "C", "a b"), "A=1\r\nB=2\r\nC='a b'\r\n");
    assert_eq!(set("A= # fill in\n#A=x\nAB=\n", "A", "1"), "A=1 # fill in\n#A=x\nAB=\n");
    assert_eq!(set("A=\"one\nB=inside\"\nA='again'\n", "A", "1"), "A=1\nA=1\n");
    assert_eq!(set("A=\"one\nB=inside\"\n", "B", "it's $5\n"), "A=\"one\nB=inside\"\nB=\"it's \\$5\\n\"\n");
}

#[test]
fn only_names_and_comments_stay_in_view() {
    let text = "# note\n# OLD=one\nA=two # three\nB=\"four\nfive=\"\nEMPTY=\nsix\n";
    assert_eq!(hide_values(text), "# note\n# OLD=[hidden]\nA=[hidden]\nB=[hidden]\n[hidden]\nEMPTY=\n[hidden]\n");
    let key = "-----BEGIN PRIVATE KEY-----\nabc=\n-----END PRIVATE KEY-----\n";
    assert_eq!(hide_values(key), key.replace("abc=", "[hidden]"));
    assert!(
        is_secret("deploy", key)
            && is_secret("web/.ENV.local", "")
            && !is_secret(".env.example", "")
            && !is_secret("a.pem", "x")
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_merged_value_is_read_back_and_is_hidden(text in "((A|B|export A) ?=(1|'x y'|\"a\nb\"|)( # c)?(\n|\r\n)|# c\n|\n){0,5}", value in "[Z'\"#$= \\\\\n]{0,4}Z") {
        let merged = set(&text, "A", &value);
        let values = |text: &str, key| assignments(text).iter().filter(|found| found.key == key).map(|found| text[found.value.clone()].to_owned()).collect::<Vec<_>>();
        prop_assert!(!values(&merged, "A").is_empty() && values(&merged, "A").iter().all(|found| *found == quote(&value)), "{}", merged);
        prop_assert_eq!(values(&merged, "B"), values(&text, "B"));
        prop_assert!(!hide_values(&merged).contains('Z') && hide_values(&merged).lines().count() == merged.lines().count());
    }
}
