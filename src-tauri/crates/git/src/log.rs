//! Commits.

use std::ffi::OsString;

use belay_protocol::{Commit, Error, ErrorCode, Log, ReadLog};

use crate::Result;
use crate::checkout::{Checkout, RepositoryPath, fields, operand, text};

const FORMAT: &str = "--format=%H%x00%P%x00%aN%x00%aE%x00%at%x00%D%x00%s%x00%b";
const PARTS: usize = 8;
const USUAL_PAGE: u32 = 200;
const LONGEST_PAGE: u32 = 2000;

/// A commit that changed a file.
pub struct FileCommit {
    pub id: String,
    pub author: String,
    pub summary: String,
    /// When it was written, and when it was last committed, in milliseconds.
    pub time: u64,
    pub committed: u64,
    pub path: RepositoryPath,
    pub from: Option<RepositoryPath>,
}

pub(crate) fn milliseconds(seconds: &[u8]) -> u64 {
    text(seconds).parse::<u64>().unwrap_or(0).saturating_mul(1000)
}

fn read_commit(parts: &[&[u8]]) -> Commit {
    let names = text(parts[5]).replace(" -> ", ", ").replace("tag: ", "");
    let is_shown = |name: &&str| {
        *name == "HEAD" || (name.starts_with("refs/") && !name.ends_with("/HEAD") && *name != "refs/stash")
    };
    Commit {
        id: text(parts[0]),
        parents: text(parts[1]).split_whitespace().map(str::to_owned).collect(),
        author: text(parts[2]),
        email: text(parts[3]),
        time: milliseconds(parts[4]),
        references: names.split(", ").filter(is_shown).map(str::to_owned).collect(),
        summary: text(parts[6]),
        body: text(parts[7]).trim_end().to_owned(),
    }
}

impl Checkout {
    pub fn commits(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let fixed = ["log", "-z", "--encoding=UTF-8", "--decorate=full", "--no-color", "--ignore-missing", FORMAT];
        let output = self.read(fixed.iter().chain(selection).chain(&["--"]))?;
        Ok(fields(&output).collect::<Vec<_>>().chunks_exact(PARTS).map(read_commit).collect())
    }

    pub fn commit(&self, revision: &str) -> Result<Commit> {
        let found = self.commits(&["--no-walk", "-1", operand(revision)?])?.pop();
        found.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no commit {revision:?}."),
                "It may have been rewritten. Load the list again.",
            )
        })
    }

    pub fn log(&self, request: &ReadLog) -> Result<Log> {
        let limit = request.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE) as usize;
        let mut selection = vec![
            "--date-order".to_owned(),
            format!("--max-count={}", limit + 1),
            format!("--skip={}", request.skip.unwrap_or(0).min(i32::MAX as u32)),
        ];
        if let Some(search) = request.search.as_deref().filter(|search| !search.is_empty()) {
            selection.extend([
                "--fixed-strings".to_owned(),
                "--regexp-ignore-case".to_owned(),
                format!("--grep={}", search.replace('\0', "")),
            ]);
        }
        match request.all {
            Some(true) => selection.extend(["--branches", "--remotes", "--tags"].map(str::to_owned)),
            // Asking is an error where there is none.
            _ => selection.extend(self.commit_named("@{upstream}").ok().flatten()),
        }
        let mut commits = self.commits(&selection.iter().map(String::as_str).chain(["HEAD"]).collect::<Vec<_>>())?;
        let more = commits.len() > limit;
        commits.truncate(limit);
        Ok(Log { commits, more })
    }

    /// Newest first, through its renames. git cannot skip while it follows, so a later page reads the earlier ones again.
    pub fn file_log(&self, path: &RepositoryPath, count: usize) -> Result<Vec<FileCommit>> {
        let fixed = [
            // At the commit that added it, git would compare it with every file of the tree. Beyond the square of
            // this many, it takes only those that the commit changed.
            "-c",
            "diff.renameLimit=100",
            "log",
            "-z",
            "--follow",
            "--name-status",
            "--encoding=UTF-8",
            "--no-color",
            "--ignore-missing",
            "--format=%x01%H%x00%aN%x00%at%x00%ct%x00%s",
        ];
        let selection = [format!("--max-count={count}").into(), "HEAD".into(), "--".into(), path.native()];
        let output = self.read(fixed.into_iter().map(OsString::from).chain(selection))?;
        let (mut parts, mut commits) = (fields(&output), Vec::<FileCommit>::new());
        while let Some(part) = parts.next() {
            let mut next = || parts.next().unwrap_or_default();
            match (part.trim_ascii_start(), commits.last_mut()) {
                ([1, id @ ..], last) => {
                    let path = last.map_or(path, |last| last.from.as_ref().unwrap_or(&last.path)).clone();
                    let (author, time, committed, summary) =
                        (text(next()), milliseconds(next()), milliseconds(next()), text(next()));
                    commits.push(FileCommit { id: text(id), author, summary, time, committed, path, from: None });
                }
                ([b'R' | b'C', ..], Some(commit)) => {
                    (commit.from, commit.path) =
                        (Some(RepositoryPath(next().to_vec())), RepositoryPath(next().to_vec()))
                }
                ([_, ..], Some(commit)) => commit.path = RepositoryPath(next().to_vec()),
                _ => {}
            }
        }
        Ok(commits)
    }

    /// How many commits `revision` has that `other` lacks. Both are full ids.
    pub fn count_ahead(&self, revision: &str, other: &str) -> Result<u32> {
        Ok(self
            .ask(&["rev-list", "--count", revision, &format!("^{other}"), "--"])?
            .and_then(|count| count.parse().ok())
            .unwrap_or(0))
    }

    /// The newest of the commits that `count_ahead` counts, each as its short id and its subject.
    pub fn name_ahead(&self, revision: &str, other: &str, most: usize) -> Result<Vec<String>> {
        let (limit, excluded) = (format!("--max-count={most}"), format!("^{other}"));
        let listed = self.ask(&["rev-list", "--oneline", &limit, revision, &excluded, "--"])?.unwrap_or_default();
        Ok(listed.lines().map(str::to_owned).collect())
    }
}
