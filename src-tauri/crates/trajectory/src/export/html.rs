//! One page that has no script and loads nothing.

use std::io::{self, Write};

use belay_protocol::StepFile;

use super::document::{Document, Entry, Part, counts, name_of};
use super::prose::as_html;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

pub struct Html;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn write_part(out: &mut dyn Write, part: &Part) -> io::Result<()> {
    match part {
        Part::Prose(text) => write!(out, "<div class=\"prose\">{}</div>", as_html(text)),
        Part::Words(text) => write!(out, "<p class=\"words\">{}</p>", escaped(text)),
        // A parser drops the line ending that follows the tag, and so none of the text's own.
        Part::Text { label, text } => {
            write!(out, "<p class=\"label\">{}</p><pre>\n{}</pre>", escaped(label), escaped(text))
        }
        Part::Change(edit) => {
            write!(
                out,
                "<p class=\"label\"><code>{}</code> {}</p>",
                escaped(&edit.path),
                counts(edit.status, edit.added, edit.removed)
            )?;
            if edit.patch.is_empty() {
                return Ok(());
            }
            write!(out, "<pre class=\"diff\">")?;
            for line in edit.patch.lines() {
                let tag = match line.as_bytes().first() {
                    Some(b'+') => "ins",
                    Some(b'-') => "del",
                    Some(b' ') => "span",
                    _ => "small",
                };
                write!(out, "<{tag}>{}\n</{tag}>", escaped(line))?;
            }
            write!(out, "</pre>")
        }
        Part::Image(image) => {
            write!(
                out,
                "<img alt=\"The call's image\" src=\"data:{};base64,{}\">",
                escaped(&image.media_type),
                escaped(&image.data)
            )
        }
    }
}

impl Document for Html {
    fn begin(&self, out: &mut dyn Write, title: &str, facts: &str) -> io::Result<()> {
        writeln!(
            out,
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><meta name=\"referrer\" content=\"no-referrer\">\n\
             <title>{0}</title>\n<style>\n{1}</style></head>\n<body><main><h1>{0}</h1><p class=\"facts\">{2}</p>",
            escaped(title),
            include_str!("page.css"),
            escaped(facts)
        )
    }

    fn round(&self, out: &mut dyn Write, heading: &str, facts: &str, files: &[StepFile]) -> io::Result<()> {
        writeln!(out, "<h2>{heading} <span class=\"facts\">{}</span></h2>", escaped(facts))?;
        let item = |file: &StepFile| {
            format!(
                "<li><code>{}</code> {}</li>",
                escaped(&name_of(file)),
                counts(file.status, file.added, file.removed)
            )
        };
        if files.is_empty() {
            Ok(())
        } else {
            writeln!(out, "<ul class=\"files\">{}</ul>", files.iter().map(item).collect::<String>())
        }
    }

    fn entry(&self, out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
        let has_change = entry.parts.iter().any(|part| matches!(part, Part::Change(_)));
        let is_open = entry.subject.is_none() || entry.failed || has_change;
        write!(
            out,
            "<details class=\"step{}{}\"{}><summary><time>{}</time><b>{}</b><code>{}</code><span class=\"facts\">{}</span></summary><div>",
            if entry.nested { " nested" } else { "" },
            if entry.failed { " failed" } else { "" },
            if is_open { " open" } else { "" },
            entry.time,
            escaped(&entry.name),
            escaped(entry.subject.as_deref().unwrap_or_default()),
            escaped(&entry.facts)
        )?;
        let (changes, others): (Vec<_>, Vec<_>) = entry.parts.iter().partition(|part| matches!(part, Part::Change(_)));
        changes.iter().try_for_each(|part| write_part(out, part))?;
        // The diff says all that most readers want of an edit.
        let folds = has_change && !entry.failed;
        write!(out, "{}", if folds { "<details><summary class=\"label\">Arguments and result</summary>" } else { "" })?;
        others.iter().try_for_each(|part| write_part(out, part))?;
        writeln!(out, "{}</div></details>", if folds { "</details>" } else { "" })
    }

    fn end(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "</main></body></html>")
    }
}
