//! The profile is checked as text: nothing here runs it.

use belay_process::{Confinement, seatbelt_arguments};

#[test]
fn writes_are_denied_then_allowed_then_protected_and_no_path_is_in_the_profile() {
    let scratch = tempfile::tempdir().unwrap();
    let odd = scratch.path().canonicalize().unwrap().join("a\") (allow default) (\"");
    std::fs::create_dir(&odd).unwrap();
    std::os::unix::fs::symlink("/", odd.join("planted")).unwrap();
    let confinement = Confinement {
        writable: vec![odd.clone(), odd.join("planted")],
        read_only: vec!["/projects/read".into()],
        protected: vec!["/projects/a/.git/hooks".into()],
        hidden: vec!["/belay-data".into()],
        shown: vec!["/belay-data/logs/".into()],
        network: true,
        ..Confinement::default()
    };
    let arguments: Vec<_> =
        seatbelt_arguments(&confinement).into_iter().map(|word| word.into_string().unwrap()).collect();
    let rules: Vec<_> = arguments[1].lines().collect();
    assert_eq!((arguments[0].as_str(), &rules[..2]), ("-p", &["(version 1)", "(allow default)"][..]));
    assert!(rules[..7].contains(&"(deny file-write*)"));
    let own = [
        "(allow file-write* (subpath (param \"PATH_0\")))",
        "(deny file-write* (subpath (param \"PATH_1\")))",
        "(deny file-write* (subpath (param \"PATH_2\")))",
        "(deny file-read-data file-write* network-outbound (subpath (param \"PATH_3\")))",
        "(allow file-read-data (subpath (param \"PATH_4\")))",
    ];
    assert_eq!(rules[7..], own);
    assert_eq!(
        (&arguments[2], arguments[6].as_str()),
        (&format!("-DPATH_0={}", odd.display()), "-DPATH_4=/belay-data/logs")
    );
}

#[test]
fn without_the_network_only_this_machine_is_reached() {
    let profile = seatbelt_arguments(&Confinement::default())[1].clone().into_string().unwrap();
    assert!(
        profile
            .ends_with("(deny network-outbound (remote ip))\n(allow network-outbound (remote ip \"localhost:*\"))\n")
    );
}
