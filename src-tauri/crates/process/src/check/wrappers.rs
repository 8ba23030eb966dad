//! Programs whose job is to run another.

use super::deletions::removes_what_it_finds;
use super::word::{Word, after_options, has_option, program_name};

pub enum Inner {
    /// `transparent` says that the wrapper itself writes nothing.
    Command {
        words: Vec<Word>,
        transparent: bool,
    },
    Script(Word),
    /// It runs commands that come from its input.
    Unseen,
}

/// A wrapper's first words, its options that take a value, the operands before the command, and
/// whether it is transparent.
const WRAPPERS: [(&str, &[&str], usize, bool); 24] = [
    ("builtin", &[], 0, true),
    ("command", &[], 0, true),
    ("exec", &["-a"], 0, true),
    ("nice", &["-n", "--adjustment"], 0, true),
    ("ionice", &["-c", "-n"], 0, true),
    ("stdbuf", &["-i", "-o", "-e"], 0, true),
    ("timeout", &["-k", "-s", "--kill-after", "--signal"], 1, true),
    ("busybox", &[], 0, true),
    ("time", &["-f", "-o", "--format", "--output"], 0, false),
    ("nohup", &[], 0, false),
    ("setsid", &[], 0, false),
    ("coproc", &[], 0, false),
    ("caffeinate", &["-t", "-w"], 0, false),
    ("taskset", &[], 1, false),
    ("flock", &["-w", "-E"], 1, false),
    ("strace", &["-e", "-o", "-s"], 0, false),
    ("xvfb-run", &["-s", "-n"], 0, false),
    ("npx", &["-p", "--package"], 0, false),
    ("uvx", &["--from", "--with"], 0, false),
    ("npm exec", &["-p", "--package"], 0, false),
    ("pnpm exec", &[], 0, false),
    ("uv run", &["--with", "--python", "--project"], 0, false),
    ("poetry run", &[], 0, false),
    ("bundle exec", &[], 0, false),
];

/// What `words` runs besides its own program. The second value says that it does nothing else.
pub fn inner_commands(words: &[Word]) -> (Vec<Inner>, bool) {
    let (name, arguments) = (program_name(&words[0]), &words[1..]);
    let command = |words: &[Word], transparent| Inner::Command { words: words.to_vec(), transparent };
    let only = |inner| (vec![inner], true);
    match name {
        "bash" | "sh" | "dash" | "zsh" | "ksh" => {
            let rest = after_options(arguments, &["-o", "-O", "-eo", "-euo", "-euxo", "--rcfile"]);
            let options = &arguments[..arguments.len() - rest.len()];
            match rest.first() {
                Some(script) if has_option(options, "c", &[]) => only(Inner::Script(script.clone())),
                _ if has_option(options, "n", &["version", "help"]) => (Vec::new(), false),
                Some(file) if !has_option(options, "s", &[]) && !is_a_stream(file) => (Vec::new(), false),
                _ => only(Inner::Unseen),
            }
        }
        "source" | "." if arguments.first().is_some_and(|file| file.as_str() == "/dev/stdin") => only(Inner::Unseen),
        "eval" => only(Inner::Script(joined(arguments))),
        "watch" => only(Inner::Script(joined(after_options(arguments, &["-n", "--interval"])))),
        "trap" => {
            let action = after_options(arguments, &[]).first().filter(|action| action.as_str() != "-");
            (Vec::from_iter(action.cloned().map(Inner::Script)), false)
        }
        "command" if has_option(arguments.get(..1).unwrap_or_default(), "vV", &[]) => (Vec::new(), false),
        "env" => {
            let rest = after_options(arguments, &["-u", "--unset", "-C", "--chdir"]);
            let options = &arguments[..arguments.len() - rest.len()];
            let assignments =
                rest.iter().take_while(|word| word.beginning().contains('=') || word.as_str() == "-").count();
            match &rest[assignments..] {
                _ if has_option(options, "S", &["split-string"]) => only(Inner::Unseen),
                [] => (Vec::new(), false),
                rest => only(command(rest, rest.len() == arguments.len())),
            }
        }
        "xargs" => match after_options(arguments, &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"]) {
            [] => (Vec::new(), false),
            rest => only(command(&[placeholders_unknown(rest), vec![Word::default()]].concat(), true)),
        },
        "find" if removes_what_it_finds(arguments) => (Vec::new(), false),
        "find" => {
            let runs = |word: &Word| ["-exec", "-execdir", "-ok", "-okdir"].contains(&word.as_str());
            let clause = |clause: &[Word]| {
                let end = clause.iter().position(|word| [";", "+"].contains(&word.as_str())).unwrap_or(clause.len());
                command(&placeholders_unknown(&clause[..end]), true)
            };
            (arguments.split(runs).skip(1).map(clause).collect(), false)
        }
        "python" | "python3" if arguments.first().is_some_and(|word| word.as_str() == "-m") => {
            (vec![command(&arguments[1..], false)], false)
        }
        _ => {
            let unwrap = |(wrapper, with_value, skipped, transparent): &(&str, &[&str], usize, bool)| {
                let (program, verb) = wrapper.split_once(' ').unwrap_or((wrapper, ""));
                let fits = program == name && (verb.is_empty() || arguments.first()?.as_str() == verb);
                let rest = fits.then(|| after_options(&arguments[usize::from(!verb.is_empty())..], with_value))?;
                Some(only(command(rest.get(*skipped..).filter(|rest| !rest.is_empty())?, *transparent)))
            };
            WRAPPERS.iter().find_map(unwrap).unwrap_or_default()
        }
    }
}

fn is_a_stream(file: &Word) -> bool {
    file.text.is_none() || ["-", "/dev/stdin"].contains(&file.as_str())
}

fn joined(words: &[Word]) -> Word {
    let texts: Option<Vec<_>> = words.iter().map(|word| word.text.clone()).collect();
    Word::plain(texts.map(|texts| texts.join(" ")))
}

/// `{}` stands for a name that is known only when it runs.
fn placeholders_unknown(words: &[Word]) -> Vec<Word> {
    words.iter().map(|word| if word.as_str().contains("{}") { Word::default() } else { word.clone() }).collect()
}
