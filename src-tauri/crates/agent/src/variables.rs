//! `${NAME}` and `${NAME:-default}` in the settings of a program or a server, with the names that other editors add.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use belay_process::{Masks, Service, find_program, program_in, variable};
use belay_protocol::{Error, ErrorCode};
use regex::{Captures, Regex};

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}").expect("the pattern is valid"));

/// From the user's environment. `owner` begins the error's sentence. It blocks.
pub fn fill_in(text: &str, owner: &str) -> Result<String, Error> {
    let mut missing = None;
    let filled = VARIABLE.replace_all(text, |found: &Captures<'_>| {
        let value = if &found[1] == "userHome" {
            std::env::home_dir().map(Into::into)
        } else {
            variable(&found[1]).map(OsStr::to_owned)
        };
        let (value, default) = (value.map(|value| value.to_string_lossy().into_owned()), found.get(2));
        (value.filter(|value| !value.is_empty() || default.is_none()))
            .or_else(|| Some(default?.as_str().to_owned()))
            .unwrap_or_else(|| missing.insert(found[1].to_owned()).clone())
    });
    match missing {
        Some(name) => {
            let message = format!("{owner} needs the variable {name}, which is not set.");
            Err(Error::new(
                ErrorCode::BadSettings,
                message,
                "Set it in your shell's start-up file, and start Belay again.",
            ))
        }
        None => Ok(filled.into_owned()),
    }
}

/// The values of those whose names say that they are secrets join `masks`.
pub fn fill_in_table(
    table: &BTreeMap<String, String>,
    owner: &str,
    masks: &mut Masks,
) -> Result<Vec<(String, String)>, Error> {
    let fill = |(name, value): (&String, &String)| {
        let (value, upper) = (fill_in(value, owner)?, name.to_uppercase());
        if ["AUTH", "KEY", "TOKEN", "SECRET", "PASS", "COOKIE"].iter().any(|word| upper.contains(word)) {
            mask(masks, value.split_whitespace().next_back().unwrap_or_default(), name);
        }
        Ok((name.clone(), value))
    };
    table.iter().map(fill).collect()
}

/// A short value is a placeholder, and masking it would garble ordinary text.
pub fn mask(masks: &mut Masks, secret: &str, name: &str) {
    if secret.len() >= 8 {
        masks.add(secret, &format!("[hidden: {name}]"));
    }
}

/// A bare name is looked for on the user's PATH, and a relative path from `folder`.
pub fn locate_program(name: &str, folder: &Path) -> Option<PathBuf> {
    let path = match (Path::new(name).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ if Path::new(name).components().count() == 1 => return find_program(name),
        _ => folder.join(name),
    };
    program_in(path.parent()?, path.file_name()?.to_str()?).or_else(|| path.is_file().then_some(path))
}

/// Without a shell, and in `folder`. It blocks.
pub fn command_of(
    (program, arguments, variables): (&str, &[String], &BTreeMap<String, String>),
    folder: &Path,
    owner: &str,
    masks: &mut Masks,
) -> Result<Command, Error> {
    let placed = |text: &str| text.replace("${workspaceFolder}", &folder.to_string_lossy());
    let variables = &variables.iter().map(|(name, value)| (name.clone(), placed(value))).collect();
    let found = locate_program(&fill_in(&placed(program.trim()), owner)?, folder).ok_or_else(|| {
        let message = format!("{owner} could not be started: there is no program {program:?}.");
        Error::new(
            ErrorCode::NotFound,
            message,
            "Install it, or give its whole path in `command`, with its arguments in `args`.",
        )
    })?;
    let mut command = Service::command(&found);
    command.args(arguments.iter().map(|argument| fill_in(&placed(argument), owner)).collect::<Result<Vec<_>, _>>()?);
    command.envs(fill_in_table(variables, owner, masks)?).current_dir(folder);
    Ok(command)
}
