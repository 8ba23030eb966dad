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
    /// What is said of its twin in the other set holds for it too.
    pub(crate) fn for_tool(&self, name: &str, twin: Option<&str>) -> Option<Permission> {
        let names = || [name].into_iter().chain(twin);
        let rules = self.rules.iter().filter(|rule| names().any(|name| rule.tool.as_deref() == Some(name)));
        names().find_map(|name| self.session.get(name).copied()).or_else(|| rules.map(|rule| rule.permission).max())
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
            // Leave for `git push` is none for `git push --force`, which is another deed.
            let needs_all = rule.exact || (rule.permission == Permission::Allow && part.is_graver);
            [&part.words].into_iter().chain(&part.other_spellings).any(|found| {
                (words.len() == found.len() || (words.len() < found.len() && !needs_all))
                    && words.iter().zip(found).enumerate().all(is_same)
            })
        };
        self.rules.iter().filter(applies).map(|rule| rule.permission).max()
    }

    pub(crate) fn restricts_commands(&self) -> bool {
        self.rules.iter().any(|rule| rule.command.is_some() && rule.permission != Permission::Allow)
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
        let words: Vec<&str> = part
            .words
            .iter()
            .take(part.naming_words.unwrap_or(usize::MAX))
            .map(Option::as_deref)
            .collect::<Option<_>>()?;
        let command = shlex::try_join(words).ok().filter(|command| !command.is_empty())?;
        Some(Rule { command: Some(command), exact: part.naming_words.is_none(), ..self.allowing() })
    }
}
