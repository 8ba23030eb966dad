//! A bare subcommand, split into words without a shell and checked against a table.

use std::sync::LazyLock;

use belay_protocol::Error;
use regex::Regex;

use crate::wording::bad_request;

const LONGEST_COMMAND: usize = 64 << 10;

static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+"#).expect("the pattern is valid"));

/// Subcommands, and the options that they take, each list set apart by spaces. An option that ends in `=` has a value.
pub type Table = &'static [(&'static str, &'static str)];

pub struct Words {
    pub subcommand: String,
    pub operands: Vec<String>,
    pub options: Vec<(String, Option<String>)>,
}

/// A word that a program would take for an option. A negative number is none, nor is a sentence that begins with a dash.
fn is_option(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    word.len() > 1 && word.starts_with('-') && word.parse::<f64>().is_err() && !name.starts_with("- ")
}

/// Quotes around a word or an option's value go, as in a shell. Those within a selector or code stay, and `eval` takes all
/// that follows it as one word.
fn split(command: &str, program: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    for (place, word) in WORD.find_iter(command).skip_while(|word| word.as_str() == program).enumerate() {
        let (text, rest) = (word.as_str(), command[word.start()..].trim_end());
        let is_quoted = text.starts_with(['"', '\'', '-']);
        if place == 1 && words == ["eval"] && !is_quoted {
            words.push(rest.to_owned());
            break;
        }
        words.extend(if is_quoted { shlex::split(text)? } else { vec![text.to_owned()] });
    }
    Some(words)
}

pub fn refused(message: String) -> Error {
    bad_request(message, "Nothing ran. Belay supplies the program, its session, its output format and its browser.")
}

impl Words {
    pub fn read(command: &str, program: &str, table: Table) -> Result<Self, Error> {
        let words =
            (command.len() <= LONGEST_COMMAND && !command.contains('\0')).then(|| split(command, program)).flatten();
        let mut words = words
            .ok_or_else(|| refused("The command has a quote that is not closed, or is over 64 KiB.".to_owned()))?
            .into_iter();
        let subcommand = words.next().unwrap_or_default();
        let Some((_, known)) = table.iter().find(|(names, _)| names.split(' ').any(|name| name == subcommand)) else {
            let names = table.iter().map(|(names, _)| *names).collect::<Vec<_>>().join(" ");
            return Err(bad_request(
                format!("{subcommand:?} is not a subcommand that can be used here."),
                format!("Nothing ran. Begin with one of: {names}."),
            ));
        };
        let (mut operands, mut options) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            if !is_option(&word) {
                operands.push(word);
                continue;
            }
            let (name, given) =
                word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value.to_owned())));
            match known.split(' ').find(|option| option.trim_end_matches('=') == name) {
                Some(option) if option.ends_with('=') => {
                    let value = given.or_else(|| words.next()).filter(|value| !is_option(value));
                    options.push((
                        name.to_owned(),
                        Some(value.ok_or_else(|| {
                            refused(format!("{name} needs a value that does not begin with a dash."))
                        })?),
                    ));
                }
                Some(_) if given.is_none() => options.push((name.to_owned(), None)),
                // Models add it out of habit.
                _ if word == "--json" => {}
                _ => {
                    let others = if known.is_empty() { "none".to_owned() } else { known.replace('=', "") };
                    return Err(refused(format!(
                        "The option {name} cannot be used. Those of {subcommand} are: {others}."
                    )));
                }
            }
        }
        Ok(Self { subcommand, operands, options })
    }

    pub fn value(&mut self, option: &str) -> Option<&mut String> {
        self.options.iter_mut().find(|(name, _)| name == option)?.1.as_mut()
    }

    /// Gives an option this value, whatever was asked for.
    pub fn set(&mut self, option: &str, value: Option<String>) {
        self.options.retain(|(name, _)| name != option);
        self.options.push((option.to_owned(), value));
    }

    /// Options come last, so that a program cannot take one's value for an operand.
    pub fn into_arguments(self) -> Vec<String> {
        let options = self.options.into_iter().flat_map(|(name, value)| [name].into_iter().chain(value));
        [self.subcommand].into_iter().chain(self.operands).chain(options).collect()
    }
}

/// What a command reaches, each as the word that names it, which the caller checks and rewrites.
#[derive(Default)]
pub struct Targets<'a> {
    pub url: Option<&'a mut String>,
    pub written: Option<&'a mut String>,
    pub read: Vec<&'a mut String>,
}

pub fn looks_like_an_image(word: &str) -> bool {
    [".png", ".jpg", ".jpeg", ".webp"].iter().any(|suffix| word.to_lowercase().ends_with(suffix))
}
