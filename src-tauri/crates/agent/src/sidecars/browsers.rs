//! Each session's browser. A provider's program leaves a daemon behind, which holds the browser between calls.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use belay_process::{Mark, Service, clean_output, end_daemon, variable};
use belay_protocol::{BrowserProvider, Error, ErrorCode};
use belay_storage::{StorageError, create_private_folder};
use parking_lot::Mutex;
use tempfile::TempDir;

use super::reach::BrowserSettings;
use super::running::{answer_of, run};
use super::words::Words;
use super::{agent_browser, playwright};

/// A socket's whole path may have about a hundred bytes.
const LONGEST_FOLDER: usize = 62;

pub struct Browsers {
    /// Commands in the sandbox cannot reach it, and so neither a daemon's socket nor its settings.
    folder: PathBuf,
    open: Mutex<HashMap<String, Arc<Browser>>>,
}

pub struct Browser {
    settings: BrowserSettings,
    name: String,
    folder: TempDir,
    daemon: Mutex<Option<u32>>,
    mark: Mark,
    /// The private origins that the user has let it open.
    pub approved: Mutex<Vec<String>>,
}

impl Browsers {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, open: Mutex::default() }
    }

    /// Other settings close the one that was open. It blocks.
    pub(crate) fn of(&self, session: &str, settings: &BrowserSettings) -> Result<Arc<Browser>, Error> {
        let mut open = self.open.lock();
        if let Some(browser) = open.get(session).filter(|browser| browser.settings == *settings) {
            return Ok(browser.clone());
        }
        let parent =
            if cfg!(unix) && self.folder.as_os_str().len() > LONGEST_FOLDER { Path::new("/tmp") } else { &self.folder };
        create_private_folder(&self.folder)?;
        let prepare = || {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix("b").tempdir_in(parent)?;
            std::fs::write(folder.path().join("empty.json"), "{}")?;
            // Playwright takes its settings from the nearest folder that has one of these.
            std::fs::create_dir(folder.path().join(".playwright")).map(|()| folder)
        };
        let (folder, (daemon, approved)) = (prepare().map_err(StorageError::at(parent))?, Default::default());
        let browser = Arc::new(Browser {
            settings: settings.clone(),
            name: format!("belay-{session}"),
            folder,
            daemon,
            mark: Mark::new().map_err(Error::internal)?,
            approved,
        });
        open.insert(session.to_owned(), browser.clone()).inspect(|earlier| earlier.end());
        Ok(browser)
    }

    /// Returns once they are gone. It blocks.
    pub fn close(&self, is_meant: impl Fn(&str) -> bool) {
        let closing: Vec<_> = self.open.lock().extract_if(|session, _| is_meant(session)).collect();
        std::thread::scope(|scope| closing.iter().for_each(|(_, browser)| drop(scope.spawn(|| browser.end()))));
    }
}

fn has_display() -> bool {
    !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| variable(name).is_some())
}

impl Browser {
    /// Where a screenshot goes that names no file.
    pub fn spare_file(&self) -> String {
        self.folder.path().join("screenshot.png").to_string_lossy().into_owned()
    }

    /// The inner error is what the program says went wrong. After an outer one the browser is closed, as its daemon may
    /// still be at the command. It blocks.
    pub fn carry_out(&self, words: Words, is_stopped: &dyn Fn() -> bool) -> Result<Result<String, String>, Error> {
        self.ask(words, is_stopped).map_err(|error| {
            self.end();
            Error { hint: "The browser was closed. Open the page again to go on.".to_owned(), ..error }
        })
    }

    fn ask(&self, words: Words, is_stopped: &dyn Fn() -> bool) -> Result<Result<String, String>, Error> {
        let BrowserSettings { provider, program, executable, headless, timeout } = &self.settings;
        let mut command = Service::command(program.as_ref().map_err(|lack| Error::new(ErrorCode::NotFound, lack, ""))?);
        let is_theirs = |name: &std::ffi::OsStr| {
            ["AGENT_BROWSER_", "PLAYWRIGHT_MCP_", "PLAYWRIGHT_CLI_"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
        };
        for inherited in
            command.get_envs().map(|(name, _)| name.to_owned()).filter(|name| is_theirs(name)).collect::<Vec<_>>()
        {
            command.env_remove(inherited);
        }
        let executable = executable.as_deref().or(variable("AGENT_BROWSER_EXECUTABLE_PATH").map(Path::new));
        let (folder, headless, subcommand) =
            (self.folder.path(), *headless || !has_display(), words.subcommand.clone());
        command.current_dir(folder);
        self.mark.put_on(&mut command);
        if *provider == BrowserProvider::AgentBrowser {
            command
                .envs(agent_browser::variables(folder, executable, headless))
                .args(["--session", &self.name, "--json"])
                .args(words.into_arguments());
            let ran = run(agent_browser::PROGRAM, command, *timeout, is_stopped)?;
            return Ok(answer_of(agent_browser::PROGRAM, &ran)?.map(agent_browser::describe));
        }
        command
            .envs(playwright::variables(folder, executable, headless))
            .arg(format!("-s={}", self.name))
            .args(words.into_arguments());
        let ran = run(playwright::PROGRAM, command, *timeout, is_stopped)?;
        let answer = clean_output(&String::from_utf8_lossy(&ran.output));
        if matches!(subcommand.as_str(), "open" | "close") {
            *self.daemon.lock() = playwright::daemon_in(&answer);
        }
        Ok(match (ran.exit_code, playwright::describe(&answer)) {
            (0, text) if text.is_empty() => Ok("Done.".to_owned()),
            (0, text) => Ok(text),
            (code, text) => Err(format!(
                "{text}\n{}\n{} exited with code {code}.",
                clean_output(&ran.remarks).trim(),
                playwright::PROGRAM
            )
            .trim()
            .to_owned()),
        })
    }

    /// Asking it to close would wait behind a command that hangs.
    fn end(&self) {
        let file = self.folder.path().join(format!("{}.pid", self.name));
        let written = std::fs::read_to_string(&file).ok().and_then(|pid| pid.trim().parse().ok());
        written.into_iter().chain(self.daemon.lock().take()).for_each(end_daemon);
        self.mark.end();
        // The number may be another process's by the next time.
        let _ = std::fs::remove_file(file);
    }
}
