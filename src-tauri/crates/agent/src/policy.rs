//! The user's standing answers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use belay_process::Part;
use belay_protocol::{Autonomy, Permission, Rule};

#[derive(Clone, Default)]
pub struct Policy {
    pub autonomy: Autonomy,
    /// The canonical path, for which new rules are made.
    pub workspace: String,
    /// Those that hold in this workspace.
    pub rules: Vec<Rule>,
    /// The session's own word on a tool, which comes before any rule.
    pub session: BTreeMap<String, Permission>,
    pub no_sandbox: bool,
    pub network: bool,
    /// More folders that the sandbox lets commands write.
    pub writable: Vec<PathBuf>,
    /// Belay's own folders.
    pub hidden: Vec<PathBuf>,
}

impl Policy {
    pub fn for_tool(&self, name: &str) -> Option<Permission> {
        let rules = self.rules.iter().filter(|rule| rule.tool.as_deref() == Some(name));
        self.session.get(name).copied().or_else(|| rules.map(|rule| rule.permission).max())
    }

    pub(crate) fn for_part(&self, part: &Part) -> Option<Permission> {
        let applies = |rule: &&Rule| {
            let Some(words) = rule.command.as_deref().and_then(shlex::split).filter(|words| !words.is_empty()) else {
                return false;
            };
            // A refusal holds for the program in whichever folder, and leave only for the one that was named.
            let is_same = |(index, (wanted, found)): (usize, (&String, &Option<String>))| {
                let by_name = index == 0 && rule.permission != Permission::Allow;
                found
                    .as_deref()
                    .is_some_and(|found| found == wanted || (by_name && found.rsplit('/').next() == Some(wanted)))
            };
            let fits_length =
                if rule.exact { words.len() == part.words.len() } else { words.len() <= part.words.len() };
            // Leave for `git push` is none for `git push --force`, which is another deed.
            let is_enough = rule.permission != Permission::Allow || !part.is_graver || words.len() == part.words.len();
            fits_length && is_enough && words.iter().zip(&part.words).enumerate().all(is_same)
        };
        self.rules.iter().filter(applies).map(|rule| rule.permission).max()
    }

    fn allowing(&self) -> Rule {
        Rule {
            tool: None,
            command: None,
            exact: false,
            permission: Permission::Allow,
            workspace: Some(self.workspace.clone()),
        }
    }

    pub(crate) fn rule_for_tool(&self, name: &str) -> Rule {
        Rule { tool: Some(name.to_owned()), ..self.allowing() }
    }

    /// None for a part whose words are not all known.
    pub(crate) fn rule_for_part(&self, part: &Part) -> Option<Rule> {
        let words: Vec<&str> = part.words[..part.naming_words].iter().map(Option::as_deref).collect::<Option<_>>()?;
        let command = shlex::try_join(words).ok().filter(|command| !command.is_empty())?;
        Some(Rule { command: Some(command), exact: part.naming_words == part.words.len(), ..self.allowing() })
    }
}
