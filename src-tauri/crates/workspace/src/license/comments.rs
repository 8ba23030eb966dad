//! A notice as a comment in a file's own language, below whatever has to come first.

use belay_history::text::{usual_ending, with_line_feeds};

/// The line that opens a block, what begins each line, and the line that closes it.
type Style = (&'static str, &'static str, &'static str);

const HASH: Style = ("", "# ", "");
const MARKUP: Style = ("<!--", "  ", "-->");

/// Each with its suffixes and whole names, in lower case.
const STYLES: [(Style, &str); 10] = [
    (
        ("", "// ", ""),
        "rs c h cc cpp cxx hh hpp hxx cu java js jsx mjs cjs ts tsx mts cts go kt kts scala swift cs fs fsx dart zig groovy \
         gradle proto scss less m mm php sol v sv glsl wgsl jsonc json5",
    ),
    (
        HASH,
        "sh bash zsh fish py pyi rb pl pm r jl ex exs nim cr ps1 psm1 toml yaml yml tf hcl nix cmake mk bzl graphql tcl awk \
         properties cfg conf makefile gnumakefile dockerfile containerfile justfile rakefile gemfile cmakelists.txt",
    ),
    (("", "-- ", ""), "sql lua hs elm adb ads vhd vhdl"),
    (("", ";; ", ""), "lisp el clj cljs cljc scm ss rkt"),
    (("", "; ", ""), "ini"),
    (("", "% ", ""), "tex sty cls erl hrl"),
    (("", "REM ", ""), "bat cmd"),
    (MARKUP, "html htm xhtml xml xsd xsl svg vue svelte md markdown"),
    (("/*", " * ", " */"), "css"),
    (("(*", "   ", "*)"), "ml mli sml pas"),
];

/// None for a format without comments, and for a text that has a header.
pub fn add(path: &str, text: &str, notice: &str) -> Option<String> {
    let name = path.rsplit('/').next()?.to_lowercase();
    let suffix = name.rsplit_once('.').map(|(_, suffix)| suffix);
    let is_named = |known: &str| Some(known) == suffix || (known == name && known.len() > 6);
    let by_name = STYLES.iter().find(|(_, names)| names.split_whitespace().any(is_named)).map(|(style, _)| *style);
    let mut style = by_name.or_else(|| by_interpreter(text))?;
    let (lead, rest) = text.split_at(lead_length(text, &name));
    if suffix == Some("php") && !lead.contains("<?php") {
        style = MARKUP;
    }
    if has_header(rest, style) {
        return None;
    }

    let (opening, start, closing) = style;
    // Nothing in the notice may end the comment, or the PHP around it.
    let hazards: &[_] = match closing.trim() {
        "-->" => &[("--", "- -"), ("--", "- -")],
        "*/" => &[("*/", "* /")],
        "*)" => &[("*)", "* )"), ("(*", "( *"), ("\"", "''")],
        _ => &[("?>", "? >"), ("\\\n", "\n")],
    };
    let notice = hazards.iter().fold(with_line_feeds(notice), |notice, (hazard, safe)| notice.replace(hazard, safe));
    // A batch file prints each comment until it has said `@echo off`.
    let start = if start == "REM " && lead.is_empty() { "@REM " } else { start };
    let lines = notice.lines().map(|line| format!("{start}{line}").trim_end().to_owned());
    let comment = [opening.to_owned()].into_iter().filter(|line| !line.is_empty()).chain(lines);
    let comment = comment.chain([closing.to_owned()].into_iter().filter(|line| !line.is_empty()));
    let ending = usual_ending(text);
    let joint = if lead.trim_start_matches('\u{feff}').is_empty() || lead.ends_with('\n') { "" } else { ending };
    let gap = if rest.is_empty() || rest.starts_with(['\r', '\n']) { "" } else { ending };
    Some(format!("{lead}{joint}{}{gap}{rest}", comment.map(|line| line + ending).collect::<String>()))
}

fn by_interpreter(text: &str) -> Option<Style> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    let runs = |names: &[&str]| {
        line.split(['/', ' ']).any(|word| names.contains(&word.trim_end_matches(|last: char| !last.is_alphabetic())))
    };
    match () {
        _ if runs(&["node", "deno", "bun"]) => Some(STYLES[0].0),
        _ if runs(&["lua"]) => Some(STYLES[2].0),
        _ => {
            runs(&["sh", "bash", "zsh", "dash", "ksh", "fish", "python", "ruby", "perl", "awk", "make"]).then_some(HASH)
        }
    }
}

/// How much of the text has to stay above the header.
fn lead_length(text: &str, name: &str) -> usize {
    let mark = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    if let Some((declaration, rest)) = text.split_once("?>").filter(|_| text[mark..].starts_with("<?xml")) {
        let ending = ["\r\n", "\n"].into_iter().find(|ending| rest.starts_with(ending)).unwrap_or_default();
        return declaration.len() + "?>".len() + ending.len();
    }
    let lines: Vec<&str> = text[mark..].split_inclusive('\n').take(500).collect();
    let fence = lines.first().map(|line| line.trim_end()).filter(|line| ["---", "+++"].contains(line));
    let front_matter = fence
        .filter(|_| !name.ends_with(".yaml") && !name.ends_with(".yml"))
        .and_then(|fence| Some(lines.iter().skip(1).position(|line| line.trim_end() == fence)? + 2));
    let stays = |(index, line): &(usize, &&str)| {
        let line = line.to_lowercase();
        let is_mode_line = line.contains("-*-") || line.contains("coding:") || line.contains("coding=");
        let starts = [
            "#cloud-config",
            "<?php",
            "@echo off",
            "@charset",
            "# syntax=",
            "#syntax=",
            "# escape=",
            "#lang ",
            "#version ",
            "// swift-tools-version",
        ];
        (*index == 0 && line.starts_with("#!") && !line.starts_with("#!["))
            || (*index < 2 && line.starts_with(['#', ';', '%']) && is_mode_line)
            || (line.starts_with("<!doctype") && line.trim_end().ends_with('>'))
            || starts.iter().any(|start| line.starts_with(start))
    };
    let count = front_matter.unwrap_or_else(|| lines.iter().enumerate().take_while(stays).count());
    // `<?php` may have code after it on its line.
    let length = |line: &&str| if line.starts_with("<?php ") { "<?php".len() } else { line.len() };
    let whole = lines[..count].iter().take_while(|line| length(line) == line.len()).count();
    mark + lines[..count.min(whole + 1)].iter().map(length).sum::<usize>()
}

fn has_header(text: &str, (_, start, _): Style) -> bool {
    let marks = [
        "copyright",
        "spdx-license-identifier",
        "licensed under",
        "license:",
        "@license",
        "public license",
        "mit license",
        "permission is hereby",
    ];
    let openings = [start.trim(), "/*", "<!--", "(*", "\"\"\"", "#", "@REM"];
    let top = text.trim_start();
    let is_comment = openings.iter().any(|opening| !opening.is_empty() && top.starts_with(opening));
    let top = top.lines().take(20).collect::<String>().to_lowercase();
    is_comment && marks.iter().any(|mark| top.contains(mark))
}
