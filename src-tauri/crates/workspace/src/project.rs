//! How the projects at the top of a workspace are installed, built, tested and run.

use std::path::Path;

use belay_process::{find_program, variable};
use belay_protocol::{ProjectSetup, RepoSetup};
use serde_json::Value;

use crate::Result;
use crate::dotenv::assignments;
use crate::error::WorkspaceError;
use crate::text_file::{read_manifest, read_small_text};

const EXAMPLES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

struct Folder<'root>(&'root Path);

pub fn inspect_projects(root: &Path) -> Result<RepoSetup> {
    let folder = Folder(root);
    let found = [folder.cargo(), folder.node()?, folder.python()?, folder.go(), folder.make()];
    Ok(RepoSetup {
        projects: found.into_iter().flatten().collect(),
        missing_variables: folder.missing_variables(),
        url: None,
    })
}

/// The commands are to install, build, test and run.
fn project(kind: &str, manifest: &str, program: &str, commands: [Option<String>; 4]) -> ProjectSetup {
    let [install, build, test, run] = commands;
    let installed = find_program(program).is_some();
    ProjectSetup {
        kind: kind.to_owned(),
        manifest: manifest.to_owned(),
        program: program.to_owned(),
        installed,
        install,
        build,
        test,
        run,
    }
}

impl Folder<'_> {
    fn has(&self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    fn first<'name>(&self, names: &[&'name str]) -> Option<&'name str> {
        names.iter().copied().find(|name| self.has(name))
    }

    /// A file that cannot be read says nothing.
    fn text(&self, name: &str) -> String {
        read_small_text(&self.0.join(name)).ok().flatten().unwrap_or_default()
    }

    fn manifest(&self, name: &str) -> Result<Value> {
        read_manifest(&self.0.join(name)).map_err(WorkspaceError::BadManifest)
    }

    fn cargo(&self) -> Option<ProjectSetup> {
        let manifest = self.first(&["Cargo.toml"])?;
        let has_program = self.has("src/main.rs") || self.has("src/bin") || self.text(manifest).contains("[[bin]]");
        let verbs = [Some("fetch"), Some("build"), Some("test"), has_program.then_some("run")];
        Some(project("Cargo", manifest, "cargo", verbs.map(|verb| verb.map(|verb| format!("cargo {verb}")))))
    }

    fn node(&self) -> Result<Option<ProjectSetup>> {
        let Some(name) = self.first(&["package.json"]) else { return Ok(None) };
        let manifest = self.manifest(name)?;
        let locks = [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("bun", "bun.lock"), ("bun", "bun.lockb")];
        let stated = manifest["packageManager"].as_str().unwrap_or_default();
        let program = locks
            .iter()
            .find(|(program, lock)| stated.starts_with(program) || self.has(lock))
            .map_or("npm", |(program, _)| program);
        let script = |names: &[&str]| {
            let is_real = |name: &&&str| {
                manifest["scripts"][**name].as_str().is_some_and(|script| !script.contains("no test specified"))
            };
            names.iter().find(is_real).map(|name| format!("{program} run {name}"))
        };
        let commands = [
            Some(format!("{program} install")),
            script(&["build"]),
            script(&["test"]),
            script(&["dev", "start", "serve"]),
        ];
        Ok(Some(project("npm", name, program, commands)))
    }

    fn python(&self) -> Result<Option<ProjectSetup>> {
        let Some(name) = self.first(&["pyproject.toml", "requirements.txt", "setup.py"]) else { return Ok(None) };
        let manifest = self.manifest("pyproject.toml")?;
        let (system, scripts) = if cfg!(windows) { ("python", ".venv/Scripts/") } else { ("python3", ".venv/bin/") };
        let (program, install, runner) = if self.has("uv.lock") {
            ("uv", "uv sync".to_owned(), "uv run ")
        } else if self.has("poetry.lock") || manifest["tool"]["poetry"].is_object() {
            ("poetry", "poetry install".to_owned(), "poetry run ")
        } else {
            let wanted = if self.has("requirements.txt") { "-r requirements.txt" } else { "-e ." };
            let then = if cfg!(windows) { ";" } else { " &&" };
            (system, format!("{system} -m venv .venv{then} {scripts}pip install {wanted}"), scripts)
        };
        let python =
            if runner == scripts && !self.has(".venv") { system.to_owned() } else { format!("{runner}python") };
        let uses_pytest = self.has("pytest.ini")
            || self.has("conftest.py")
            || ["pyproject.toml", "requirements.txt", "requirements-dev.txt"]
                .iter()
                .any(|name| self.text(name).contains("pytest"));
        let test = match uses_pytest {
            true => Some(format!("{python} -m pytest")),
            false => self.first(&["tests", "test"]).map(|folder| format!("{python} -m unittest discover -s {folder}")),
        };
        let script =
            manifest["project"]["scripts"].as_object().and_then(|scripts| scripts.keys().find(|name| is_plain(name)));
        let run = match self.first(&["manage.py", "main.py", "app.py"]) {
            Some("manage.py") => Some(format!("{python} manage.py runserver")),
            Some(file) => Some(format!("{python} {file}")),
            None => script.map(|name| format!("{runner}{name}")),
        };
        let build = manifest["build-system"]
            .is_object()
            .then(|| if program == system { format!("{python} -m build") } else { format!("{program} build") });
        Ok(Some(project("Python", name, program, [Some(install), build, test, run])))
    }

    fn go(&self) -> Option<ProjectSetup> {
        let manifest = self.first(&["go.mod"])?;
        let commands = std::fs::read_dir(self.0.join("cmd")).into_iter().flatten().flatten();
        let command =
            commands.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_plain(name)).min();
        let run = if self.has("main.go") {
            Some("go run .".to_owned())
        } else {
            command.map(|name| format!("go run ./cmd/{name}"))
        };
        let [install, build, test] =
            ["go mod download", "go build ./...", "go test ./..."].map(|command| Some(command.to_owned()));
        Some(project("Go", manifest, "go", [install, build, test, run]))
    }

    fn make(&self) -> Option<ProjectSetup> {
        let manifest = self.first(&["GNUmakefile", "Makefile", "makefile"])?;
        let text = self.text(manifest);
        let rules = text.lines().filter(|line| !line.starts_with(['\t', '#'])).filter_map(|line| line.split_once(':'));
        let targets: Vec<_> =
            rules.filter(|(_, rest)| !rest.starts_with('=')).flat_map(|(names, _)| names.split_whitespace()).collect();
        let target =
            |names: &[&str]| names.iter().find(|name| targets.contains(name)).map(|name| format!("make {name}"));
        // `make install` installs the program on the system, not the project's needs.
        let commands = [
            target(&["deps", "setup"]),
            target(&["build"]).or(Some("make".to_owned())),
            target(&["test", "check"]),
            target(&["run", "dev", "serve", "start"]),
        ];
        Some(project("Make", manifest, "make", commands))
    }

    fn missing_variables(&self) -> Vec<String> {
        let keys = |names: &[&str], needs_value: bool| {
            let text = names.iter().map(|name| self.text(name)).collect::<Vec<_>>().join("\n");
            let found = assignments(&text)
                .into_iter()
                .filter(|found| !needs_value || !text[found.value.clone()].trim_matches(['"', '\'']).is_empty());
            found.map(|found| found.key.to_owned()).collect::<std::collections::BTreeSet<_>>()
        };
        let set = keys(&[".env", ".env.local"], true);
        keys(&EXAMPLES, false).into_iter().filter(|key| !set.contains(key) && variable(key).is_none()).collect()
    }
}

/// It can stand in a command as it is.
fn is_plain(name: &str) -> bool {
    name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
}
