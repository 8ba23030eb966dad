//! Programs that do what Undo cannot take back.

use super::git;
use super::word::{Word, has_option, operands, program_name};

const PUBLISHES: &str = "it publishes or deploys";
const UPLOADS: &str = "it sends data to another machine";

/// Programs, and the subcommands with which they change something for others.
const PUBLISHING: [(&str, &str); 12] = [
    ("npm pnpm yarn bun lerna changeset", "publish unpublish deprecate dist-tag owner"),
    ("cargo", "publish yank owner"),
    ("poetry uv flit hatch pdm maturin deno jsr vsce ovsx", "publish upload"),
    ("twine", "upload"),
    ("gem", "push yank"),
    ("docker podman buildah helm oras hg jj nuget dotnet", "push"),
    ("mvn mvnw gradle gradlew sbt", "deploy publish release:perform"),
    (
        "vercel netlify fly flyctl firebase wrangler serverless cdk sam gcloud az heroku",
        "deploy publish destroy delete",
    ),
    ("kubectl helm", "apply create delete replace patch scale install upgrade uninstall"),
    ("terraform tofu pulumi", "apply destroy up"),
    ("aws gsutil rclone s3cmd gcloud", "cp mv sync rsync copy move put rm put-object"),
    ("gh glab", "create merge close delete edit comment review upload fork sync set"),
];

/// The reason, and how many words name what it does, if not all.
pub fn objection_to(words: &[Word]) -> Option<(&'static str, Option<usize>)> {
    let (name, arguments) = (program_name(&words[0]), &words[1..]);
    let has = |short, long: &[&str]| has_option(arguments, short, long);
    let names = operands(arguments);
    let reason = match name {
        "git" => return git::objection_to(words),
        "sudo" | "doas" | "su" | "pkexec" | "run0" | "runas" => "it runs with another user's rights",
        "ssh" | "scp" | "sftp" | "ftp" | "lftp" | "sendmail" | "mail" => UPLOADS,
        "rsync" if names.last().is_some_and(|target| target.text.as_ref().is_none_or(|text| text.contains(':'))) => {
            UPLOADS
        }
        "nc" | "ncat" | "netcat" | "socat" | "telnet" if !names.iter().any(|word| is_this_machine(word.as_str())) => {
            UPLOADS
        }
        "curl" | "wget" if sends_data(name, arguments) && !stays_here(&names) => UPLOADS,
        "docker" | "podman" if has("", &["push"]) => PUBLISHES,
        "gh" if names.first().is_some_and(|word| word.as_str() == "api")
            && has("XfF", &["method", "field", "raw-field", "input"]) =>
        {
            UPLOADS
        }
        _ if has("", &["dry-run", "help"]) => return None,
        _ => {
            let verbs = PUBLISHING.iter().filter(|(programs, _)| programs.split(' ').any(|known| known == name));
            let verbs: Vec<_> = verbs.flat_map(|(_, verbs)| verbs.split(' ')).collect();
            // What follows one of these is a name, which may be anything.
            let takes_names = |word: &&Word| {
                ["add", "install", "i", "test", "run", "view", "search"].contains(&word.as_str())
                    && !verbs.contains(&word.as_str())
            };
            let verb = names
                .iter()
                .copied()
                .take(3)
                .take_while(|word| !takes_names(word))
                .find(|word| verbs.contains(&word.as_str()))?;
            return Some((PUBLISHES, words.iter().position(|word| std::ptr::eq(word, verb)).map(|index| index + 1)));
        }
    };
    Some((reason, None))
}

fn sends_data(name: &str, arguments: &[Word]) -> bool {
    let method = |word: &Word| {
        ["POST", "PUT", "PATCH", "DELETE"].contains(&word.as_str().trim_start_matches("-X").to_uppercase().as_str())
    };
    let long = ["data", "form", "json", "upload-file", "post-data", "post-file", "body-data", "body-file", "method"];
    let is_long = |word: &Word| {
        word.as_str().strip_prefix("--").is_some_and(|option| long.iter().any(|start| option.starts_with(start)))
    };
    arguments.iter().any(|word| is_long(word) || method(word)) || (name == "curl" && has_option(arguments, "dFT", &[]))
}

fn stays_here(names: &[&Word]) -> bool {
    let is_elsewhere = |word: &&Word| {
        let text = word.beginning();
        text.starts_with(char::is_alphabetic) && text.contains("://") && !is_this_machine(text)
    };
    names.iter().any(|word| is_this_machine(word.beginning())) && !names.iter().any(is_elsewhere)
}

fn is_this_machine(address: &str) -> bool {
    let authority = address.split_once("://").map_or(address, |(_, rest)| rest).split('/').next().unwrap_or_default();
    let host = authority
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|digit| digit.is_ascii_digit()))
        .map_or(authority, |(host, _)| host);
    ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"].contains(&host)
}
