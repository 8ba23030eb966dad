//! git's subcommands.

use super::word::{Word, after_options, has_option, operands};

const READING: &str = "blame cat-file check-ignore count-objects describe diff diff-tree for-each-ref grep log ls-files \
                       ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status version whatchanged";
/// With those above, all that is known not to be an alias.
const OTHERS: &str = "add am annotate apply archive bisect branch bundle check-attr checkout cherry cherry-pick clean clone \
                      commit commit-tree config diff-files diff-index fetch format-patch fsck gc hash-object help init lfs \
                      ls-remote maintenance merge merge-tree mv notes pack-refs pull range-diff read-tree rebase reflog remote \
                      repack rerere reset restore revert rm sparse-checkout stash submodule subtree switch symbolic-ref tag \
                      update-index update-ref var verify-commit worktree write-tree";

pub const FORCES: &str = "it overwrites or deletes on a remote";
const PUSHES: &str = "it pushes to a remote";
const DISCARDS: &str = "it discards or rewrites git history, which Undo does not cover";

fn listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|known| known == name)
}

/// git's own options, and the rest from the subcommand on.
fn split(words: &[Word]) -> (&[Word], &[Word]) {
    let rest = after_options(&words[1..], &["-C", "-c", "--git-dir", "--work-tree", "--namespace"]);
    (&words[1..words.len() - rest.len()], rest)
}

pub fn without_own_options(words: &[Word]) -> Vec<Word> {
    [&words[..1], split(words).1].concat()
}

pub fn is_read_only(words: &[Word]) -> bool {
    let (options, [name, arguments @ ..]) = split(words) else { return false };
    if words.iter().any(|word| word.text.is_none())
        || has_option(options, "c", &["config-env", "exec-path"])
        || has_option(arguments, "O", &["output", "open-files-in-pager", "ext-diff"])
    {
        return false;
    }
    let all_among = |allowed: &str| arguments.iter().all(|word| listed(allowed, word.as_str()));
    let begins = |allowed: &str| arguments.first().is_some_and(|word| listed(allowed, word.as_str()));
    match name.as_str() {
        "branch" => all_among("-a -r -v -vv -l --all --list --remotes --show-current --merged --no-merged"),
        "tag" => all_among("-l --list -n"),
        "remote" => all_among("-v") || begins("get-url"),
        "stash" | "worktree" => begins("list show"),
        "reflog" => arguments.is_empty() || begins("show"),
        "config" => begins("--get --get-all --list -l get list"),
        other => listed(READING, other),
    }
}

/// The reason, and how many words name what it does, if not all.
pub fn objection_to(words: &[Word]) -> Option<(&'static str, Option<usize>)> {
    let (options, [name, arguments @ ..]) = split(words) else { return None };
    let has = |short, long: &[&str]| has_option(arguments, short, long);
    let names = operands(arguments);
    let verb = names.first().map_or("", |word| word.as_str());
    let reason = match name.as_str() {
        "push"
            if has("fd", &["force", "force-with-lease", "delete", "mirror"])
                || names.iter().any(|word| word.as_str().starts_with(['+', ':'])) =>
        {
            FORCES
        }
        "push" | "send-pack" | "send-email" => return Some((PUSHES, Some(options.len() + 2))),
        "lfs" | "subtree" if verb == "push" => PUSHES,
        "filter-branch" | "filter-repo" | "prune" | "replace" | "update-ref" => DISCARDS,
        "reset"
            if has("", &["hard", "merge", "keep"])
                || verb.contains(['~', '^'])
                || (verb.len() >= 7 && verb.bytes().all(|digit| digit.is_ascii_hexdigit())) =>
        {
            DISCARDS
        }
        "rebase" if !has("", &["continue", "abort", "quit"]) => DISCARDS,
        "commit" if has("", &["amend"]) => DISCARDS,
        "branch" if has("Df", &["force"]) => DISCARDS,
        "checkout" | "switch" if has("BC", &["force-create"]) => DISCARDS,
        "tag" if has("df", &["delete", "force"]) => DISCARDS,
        "stash" if ["drop", "clear"].contains(&verb) => DISCARDS,
        "reflog" if ["expire", "delete"].contains(&verb) => DISCARDS,
        "gc" if has("", &["prune"]) => DISCARDS,
        "clean" if has("xX", &[]) && !has("n", &["dry-run"]) => "it deletes ignored files, which Undo may not cover",
        "worktree" if verb == "remove" && has("f", &["force"]) => "it deletes a checkout that Undo does not cover",
        "submodule" | "bisect" if ["foreach", "run"].contains(&verb) => "it runs commands that Belay does not check",
        known if listed(READING, known) || listed(OTHERS, known) => return None,
        _ => "Belay does not know this git command, which may be an alias for any other",
    };
    Some((reason, None))
}
