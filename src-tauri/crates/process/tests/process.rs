#![cfg(unix)]

use std::time::Duration;

use belay_process::{Command, Ending, Finished, clean_output, cut_middle};
use tokio_util::sync::CancellationToken;

/// Stops the command once its live output holds "ready".
async fn run(script: &str, seconds: f64) -> Finished {
    let (folder, stop) = (tempfile::tempdir().unwrap(), CancellationToken::new());
    let command = Command { script, folder: folder.path(), timeout: Duration::from_secs_f64(seconds) };
    let live = |text: String| {
        if text.contains("ready") {
            stop.cancel();
        }
    };
    command.run(&stop, live).await.unwrap()
}

fn is_running(pid: &str) -> bool {
    let listing = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    listing.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

#[tokio::test]
async fn both_streams_keep_their_order_and_input_is_closed() {
    let finished = run("echo one; echo two >&2; cat; echo three; exit 7", 60.0).await;
    assert_eq!((finished.ending, finished.output.as_str()), (Ending::Exited(7), "one\ntwo\nthree\n"));
}

#[tokio::test]
async fn a_syntax_error_and_a_signal_are_reported() {
    assert!(run("if then", 60.0).await.output.contains("syntax error"));
    assert_eq!(run("kill -9 $$", 60.0).await.ending, Ending::Exited(137));
}

#[tokio::test]
async fn a_stop_ends_a_tree_that_ignores_the_request() {
    let finished = run("trap '' TERM; sleep 300 & echo $! ready; wait", 300.0).await;
    assert_eq!(finished.ending, Ending::Stopped);
    assert!(!is_running(finished.output.split(' ').next().unwrap()));
}

#[tokio::test]
async fn a_timeout_ends_it() {
    assert_eq!(run("sleep 300", 0.2).await.ending, Ending::TimedOut);
}

#[tokio::test]
async fn a_child_that_holds_the_pipe_does_not_hold_the_call() {
    let finished = run("sleep 300 & echo $!", 300.0).await;
    assert!(finished.ending == Ending::Exited(0) && finished.ended_leftovers && !is_running(finished.output.trim()));
}

#[tokio::test]
async fn a_flood_keeps_its_start_and_its_end() {
    let output = run("echo first; yes 日本語 | head -c 20000001; printf '\\377last'", 300.0).await.output;
    assert!(
        output.len() < 2 << 20
            && output.starts_with("first")
            && output.ends_with("last")
            && output.contains("bytes left out")
    );
}

#[test]
fn output_for_the_model_is_clean_and_cut_between_characters() {
    assert_eq!(clean_output("\x1b[32mok\x1b[0m\tdone\r\n10%\r50%\r100%\n"), "ok\tdone\n100%\n");
    for limit in 0..30 {
        assert!(cut_middle(&"é日🙂".repeat(9), limit).contains("left out"));
    }
}
