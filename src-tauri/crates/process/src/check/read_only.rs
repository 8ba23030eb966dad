//! Programs that are known to change nothing. Where there is no sandbox they run without a
//! question, so one with any option that writes or runs is listed only with that option refused.

use super::deletions::removes_what_it_finds;
use super::git;
use super::word::{Word, has_option, operands};

const ALWAYS: &str = ": [ basename cat cd cksum cmp column comm cut df diff dirname du echo egrep expr false fgrep fold free \
                      grep head hexdump id jq ls md5sum nl nproc od paste pgrep printenv ps pwd readlink realpath rev seq \
                      sha1sum sha256sum sha512sum shasum sleep stat strings tac tail test tr true type uname uptime wc which \
                      whoami yes exit";

pub fn is_read_only(words: &[Word]) -> bool {
    let (name, arguments) = (words[0].as_str(), &words[1..]);
    if ALWAYS.split_whitespace().any(|known| known == name) {
        return true;
    }
    // A word that is not known yet could be any option.
    let is_open =
        |word: &Word| word.text.is_none() || (word.is_pattern && word.as_str().starts_with(['*', '?', '[', '-']));
    let lacks = |short, long: &[&str]| !arguments.iter().any(is_open) && !has_option(arguments, short, long);
    match name {
        "git" => git::is_read_only(words),
        "printf" => arguments.first().is_some_and(|format| format.text.is_some() && !format.is_option()),
        "command" => true,
        "env" => arguments.is_empty(),
        "date" => lacks("s", &["set"]) && operands(arguments).iter().all(|word| word.as_str().starts_with('+')),
        "file" => lacks("C", &["compile"]),
        "rg" => lacks("", &["pre", "hostname-bin"]),
        "fd" => lacks("xX", &["exec", "exec-batch"]),
        "tree" => lacks("oR", &[]),
        "sort" => {
            lacks("o", &[])
                && !arguments.iter().any(|word| ["--o", "--co"].iter().any(|start| word.as_str().starts_with(start)))
        }
        "uniq" => lacks("", &[]) && operands(arguments).len() < 2,
        "find" if removes_what_it_finds(arguments) => false,
        "find" => {
            lacks("", &[])
                && !arguments
                    .iter()
                    .any(|word| ["-delete", "-fprint", "-fls"].iter().any(|start| word.as_str().starts_with(start)))
        }
        "sed" => match arguments {
            [quiet, script, files @ ..]
                if quiet.as_str() == "-n" && lacks("", &[]) && !files.iter().any(Word::is_option) =>
            {
                script.as_str().chars().all(|character| character.is_ascii_digit() || ",$p;".contains(character))
            }
            _ => false,
        },
        _ => false,
    }
}
