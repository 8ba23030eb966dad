//! What Belay knows of `playwright-cli`. Its plain answers are written for models, and its JSON leaves the page out.

use std::path::Path;

use belay_process::find_program;
use belay_protocol::Error;

use super::words::{Table, Targets, Words, looks_like_an_image, refused};

pub const PROGRAM: &str = "playwright-cli";
const IDLE_MILLISECONDS: &str = "1800000";
const BROWSERS: [&str; 4] = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];

const TABLE: Table = &[
    ("open goto close go-back go-forward reload resize tab-list tab-new tab-close tab-select", ""),
    ("snapshot", "--depth= --boxes"),
    ("screenshot", "--filename= --type= --full-page"),
    ("pdf", "--filename="),
    ("click dblclick", "--modifiers="),
    ("type fill", "--submit"),
    ("drag hover select check uncheck upload press keydown keyup mousemove mousedown mouseup mousewheel", ""),
    ("find", "--regex="),
    ("eval dialog-accept dialog-dismiss highlight generate-locator set-color-scheme", ""),
    ("console requests", "--clear --static --filter="),
    ("request request-headers request-body response-headers response-body", ""),
    ("cookie-list cookie-get cookie-set cookie-delete cookie-clear", ""),
    ("localstorage-list localstorage-get localstorage-set localstorage-delete localstorage-clear", ""),
];

/// `spare` is where a screenshot goes that names no file.
pub fn read(command: &str, spare: &str) -> Result<Words, Error> {
    let mut words = Words::read(command, PROGRAM, TABLE)?;
    if matches!(words.subcommand.as_str(), "open" | "goto" | "tab-new") && words.operands.len() > 1 {
        return Err(refused(format!("{} takes one address.", words.subcommand)));
    }
    if matches!(words.subcommand.as_str(), "screenshot" | "pdf") {
        // It would take a bare path for an element.
        let named = words.operands.pop_if(|last| looks_like_an_image(last) || last.ends_with(".pdf"));
        let file = words
            .value("--filename")
            .cloned()
            .or(named)
            .or((words.subcommand == "screenshot").then(|| spare.to_owned()));
        words.set("--filename", Some(file.ok_or_else(|| refused("pdf needs a file's path.".to_owned()))?));
    }
    Ok(words)
}

pub fn targets(words: &mut Words) -> Targets<'_> {
    match words.subcommand.as_str() {
        "open" | "goto" | "tab-new" => Targets { url: words.operands.first_mut(), ..Targets::default() },
        "upload" => Targets { read: words.operands.iter_mut().collect(), ..Targets::default() },
        _ => Targets { written: words.value("--filename"), ..Targets::default() },
    }
}

pub fn variables(folder: &Path, executable: Option<&Path>, headless: bool) -> Vec<(&'static str, std::ffi::OsString)> {
    let mut variables = vec![
        ("PLAYWRIGHT_MCP_HEADLESS", headless.to_string().into()),
        ("PLAYWRIGHT_MCP_OUTPUT_DIR", folder.join("output").into()),
        ("PLAYWRIGHT_MCP_FILE_PATHS", "absolute".into()),
        ("PLAYWRIGHT_MCP_IDLE_TIMEOUT", IDLE_MILLISECONDS.into()),
        ("PWTEST_DAEMON_SESSION_DIR", folder.join("daemon").into()),
        ("PWTEST_SOCKETS_DIR", folder.into()),
        ("NO_UPDATE_NOTIFIER", "1".into()),
    ];
    // By itself it knows only Google Chrome's usual place.
    let executable = executable.map(Path::to_owned).or_else(|| BROWSERS.into_iter().find_map(find_program));
    variables.extend(executable.map(|executable| ("PLAYWRIGHT_MCP_EXECUTABLE_PATH", executable.into())));
    // Chromium's own sandbox refuses to start for root.
    variables.extend(belay_process::is_root().then(|| ("PLAYWRIGHT_MCP_SANDBOX", "false".into())));
    variables
}

/// Of the process that holds the browser, which `open` names in its first line.
pub fn daemon_in(answer: &str) -> Option<u32> {
    answer
        .lines()
        .next()?
        .split_once("opened with pid ")?
        .1
        .split(|character: char| !character.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// It names the file of a snapshot, which lies where the model cannot read.
pub fn describe(answer: &str) -> String {
    let line = |line| if str::starts_with(line, "- [Snapshot](") { "Call snapshot to see the page." } else { line };
    answer.lines().map(line).collect::<Vec<_>>().join("\n").trim().to_owned()
}
