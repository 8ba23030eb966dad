use std::sync::Arc;

use belay_process::{Launch, Masks, Run, SharedMasks};
use regex::Regex;

fn start(script: &str) -> (tempfile::TempDir, Arc<Run>) {
    let folder = tempfile::tempdir().unwrap();
    let mut masks = Masks::default();
    masks.add("made-up-secret", "[masked]");
    let shared = SharedMasks::default();
    shared.extend(&masks);
    let launch = Launch {
        script,
        folder: folder.path(),
        sandbox: None,
        logs: folder.path(),
        owner: "session",
        masks: shared,
        streams_apart: false,
        variables: &[],
    };
    let run = launch.start().unwrap();
    (folder, run)
}

async fn finish(script: &str) -> (i32, String) {
    let (_folder, run) = start(script);
    (run.ended().await.exit_code.unwrap(), run.outputs()[0].shown().unwrap())
}

async fn line_with(run: &Run, pattern: &str) -> Option<String> {
    run.find(&Regex::new(pattern).unwrap()).await
}

fn is_running(pid: &str) -> bool {
    let listing = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    listing.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

#[tokio::test]
async fn both_streams_keep_their_order_and_input_is_closed() {
    assert_eq!(finish("echo one; echo two >&2; cat; echo three; exit 7").await, (7, "one\ntwo\nthree\n".to_owned()));
}

#[tokio::test]
async fn a_syntax_error_and_a_signal_are_reported() {
    assert!(finish("if then").await.1.contains("syntax error"));
    assert_eq!(finish("kill -9 $$").await.0, 137);
}

#[tokio::test]
async fn a_stop_ends_a_tree_that_ignores_the_request() {
    let (_folder, run) = start("trap '' TERM; set -m; sleep 300 & echo $! ready; wait");
    let line = line_with(&run, "ready").await.unwrap();
    assert!(run.stop().await.stopped && !is_running(line.split(' ').next().unwrap()));
    assert!(std::fs::read_to_string(run.log_path()).unwrap().contains("status: stopped"));
}

#[tokio::test]
async fn what_the_shell_leaves_behind_goes_on_after_it_has_exited() {
    for script in ["sleep 300 & echo $!", "sleep 300 >/dev/null 2>&1 & echo $!"] {
        let (_folder, run) = start(script);
        let progress = run.exited().await;
        let pid = line_with(&run, r"\d+").await.unwrap();
        assert!(progress.exit_code == Some(0) && progress.ended.is_none() && is_running(&pid), "{script}");
        run.stop().await;
        assert!(!is_running(&pid), "{script}");
    }
}

#[tokio::test]
async fn a_flood_keeps_its_start_and_its_end() {
    let (_folder, run) = start("echo first; yes 日本語 | head -c 70000001; printf '\\377last'");
    run.ended().await;
    let (log, shown) = (std::fs::read(run.log_path()).unwrap(), run.outputs()[0].shown().unwrap());
    assert!(log.len() < (64 << 20) + 1000 && log.ends_with(b"last"));
    assert!(String::from_utf8_lossy(&log[63 << 20..]).contains("2891148 bytes dropped"));
    assert!(
        shown.len() < 2 << 20 && shown.starts_with("first") && shown.ends_with("last") && shown.contains("left out")
    );
}

#[tokio::test]
async fn a_line_is_found_long_after_it_has_left_the_scrollback() {
    let (_folder, run) = start("printf '\\033[1mport\\033[0m 80\\n'; head -c 3000000 /dev/zero | tr '\\0' x");
    run.ended().await;
    assert_eq!(line_with(&run, r"port \d+").await.as_deref(), Some("port 80"));
    assert_eq!(line_with(&run, "never").await, None);
}

#[tokio::test]
async fn a_secret_that_arrives_in_two_writes_reaches_no_log() {
    assert_eq!(finish("printf 'a made-up'; sleep 0.1; printf -- '-secret made'").await.1, "a [masked] made");
}
