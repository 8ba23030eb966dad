use std::fs;
use std::path::PathBuf;

use belay_process::{Confinement, Launch, Sandbox, SharedMasks, Spare};
use proptest::prelude::*;

/// Bubblewrap's own arguments tell which way the command came.
const WAY: &str = "grep -qz -- '^-pc$' /proc/$PPID/cmdline && echo spare || echo new";

struct Place {
    _scratch: tempfile::TempDir,
    folder: PathBuf,
    confinement: Confinement,
}

impl Place {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap();
        fs::write(folder.join("config"), "old").unwrap();
        let protected = vec![folder.join("config"), folder.join("hooks")];
        let confinement = Confinement { writable: vec![folder.clone()], protected, ..Confinement::default() };
        Self { _scratch: scratch, folder, confinement }
    }

    fn launch<'call>(&'call self, script: &'call str) -> Launch<'call> {
        Launch {
            script,
            folder: &self.folder,
            sandbox: Some((Sandbox::find(), &self.confinement)),
            logs: &self.folder,
            owner: "session",
            masks: SharedMasks::default(),
            streams_apart: false,
            variables: &[("ONE_MORE", "it's")],
        }
    }

    fn spare(&self) -> Option<Spare> {
        Some(Spare::like(&self.launch("touch ran")).expect("This test needs a bubblewrap that works."))
    }

    fn run(&self, script: &str, spare: Option<Spare>) -> (i32, String) {
        let run = self.launch(script).start_in(spare).unwrap();
        let ended = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(run.ended());
        (ended.exit_code.unwrap(), run.outputs()[0].shown().unwrap())
    }
}

#[test]
fn a_command_finds_the_same_in_a_spare_sandbox() {
    let place = Place::new();
    assert_eq!([place.run(WAY, place.spare()).1, place.run(WAY, None).1], ["spare\n", "new\n"]);
    for script in [
        "env | grep -v ^BELAY_JOB= | sort; echo $0 $# $-; shopt; pwd; umask; trap",
        "cat; readlink /proc/self/fd/0; ls /proc/self/fd; grep ^Sig[BI] /proc/self/status",
        "echo new > config; exit 7",
        "if then",
        "cat <<END\n'unfinished\n\n",
        "yes | head -1; echo ${PIPESTATUS[0]}; kill -9 $$",
    ] {
        assert_eq!(place.run(script, place.spare()), place.run(script, None), "{script}");
    }
    assert!(!place.folder.join("ran").exists());
}

#[test]
fn a_spare_is_not_used_once_a_protected_path_is_made_or_replaced() {
    let script = format!("{WAY}; (echo changed > config || echo > hooks/run) 2> /dev/null || echo refused");
    let changes: [fn(&mut Place); 4] = [
        |place| fs::rename(place.folder.join("other"), place.folder.join("config")).unwrap(),
        |place| {
            let [config, other, backup] = ["config", "other", "backup"].map(|name| place.folder.join(name));
            fs::hard_link(&config, &backup).unwrap();
            [other, backup].iter().for_each(|path| fs::rename(path, &config).unwrap());
        },
        |place| fs::create_dir(place.folder.join("hooks")).unwrap(),
        |place| place.confinement.protected.push(place.folder.join("other")),
    ];
    for change in changes {
        let mut place = Place::new();
        fs::write(place.folder.join("other"), "new").unwrap();
        let spare = place.spare();
        change(&mut place);
        assert_eq!(place.run(&script, spare).1, "new\nrefused\n");
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 40, ..crate::seeded() })]

    #[test]
    fn a_script_reaches_a_spare_as_it_is(text in "[\\x01-\\x7f'\\\\}é中]{0,40}") {
        let place = Place::new();
        let script = format!("printf %s \"$BASH_EXECUTION_STRING\" > got; {WAY}; exit\n{text}");
        prop_assert_eq!(place.run(&script, place.spare()), (0, "spare\n".to_owned()));
        prop_assert_eq!(fs::read_to_string(place.folder.join("got")).unwrap(), script);
    }
}
