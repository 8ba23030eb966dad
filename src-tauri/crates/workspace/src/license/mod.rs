//! The licence header of a file that a model brings into existence.

mod comments;
mod declared;
mod notices;

use std::path::Path;

use declared::Declared;
use notices::Terms;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::WorkspaceError;

/// What a session has said about headers. What it leaves out comes from the workspace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LicenseChoice {
    pub off: bool,
    pub expression: Option<String>,
    pub holder: Option<String>,
    /// For a workspace that declares no licence. It is a setting, and not the session's.
    #[serde(skip)]
    pub fallback: Option<String>,
}

pub struct License {
    terms: Terms,
    pub holder: String,
}

impl LicenseChoice {
    /// The expression in its proper spelling.
    pub fn check_expression(given: &str) -> Result<String> {
        notices::canonical(given).ok_or_else(|| WorkspaceError::UnknownLicense(given.to_owned()))
    }

    /// None if there is no header to add.
    pub fn resolve(&self, root: &Path) -> Option<License> {
        self.explain(root).ok()
    }

    /// The error says why there is no header.
    pub fn explain(&self, root: &Path) -> Result<License, String> {
        if self.off {
            return Err("they are turned off".to_owned());
        }
        let Declared { terms, holder, problem } = declared::read(root);
        let spelt = |expression: &Option<String>| expression.as_deref().and_then(notices::canonical).map(Terms::Spdx);
        // The fallback must not stand in for a licence that merely could not be read.
        let terms = spelt(&self.expression).or(terms).or_else(|| spelt(&self.fallback).filter(|_| problem.is_none()));
        let terms = terms.ok_or_else(|| problem.unwrap_or_else(|| "this workspace declares no licence".to_owned()))?;
        let holder = self.holder.clone().or(holder).or_else(|| belay_git::user_name(root));
        let holder = holder
            .map(|holder| holder.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|holder| !holder.is_empty());
        Ok(License {
            terms,
            holder: holder.ok_or("no manifest, licence file or git setting names a copyright holder")?,
        })
    }
}

impl License {
    pub fn name(&self) -> &str {
        match &self.terms {
            Terms::Spdx(expression) => expression,
            Terms::Verbatim(_) => "the text of the licence file",
        }
    }

    /// None for a format without comments, and for a text that has a header.
    pub fn add_header(&self, path: &str, text: &str) -> Option<String> {
        let year = jiff::Zoned::now().year();
        comments::add(path, text, &self.terms.notice(&format!("{year} {}", self.holder)))
    }
}
