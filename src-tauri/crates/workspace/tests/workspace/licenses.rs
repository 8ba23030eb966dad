use belay_workspace::LicenseChoice;

/// The header in a workspace with these files, with its year as `YEAR`.
fn with_header(files: &[(&str, &str)], choice: LicenseChoice, path: &str, text: &str) -> Option<String> {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
    let licensed = choice.resolve(&root.path().canonicalize().unwrap())?.add_header(path, text)?;
    Some(licensed.replace(&jiff::Zoned::now().year().to_string(), "YEAR"))
}

fn held() -> LicenseChoice {
    LicenseChoice { holder: Some("Example Co".to_owned()), ..LicenseChoice::default() }
}

#[test]
fn the_comment_is_the_languages_own_and_what_must_be_first_stays_first() {
    let add = |path, text| with_header(&[("LICENSE", "Ours -- */ alone\n")], held(), path, text);
    for (path, text, wanted) in [
        ("a.rs", "#![no_std]\r\n", "// Ours -- */ alone\r\n\r\n#![no_std]\r\n"),
        (
            "a.py",
            "#!/usr/bin/python\n# -*- coding: utf-8 -*-\nx\n",
            "#!/usr/bin/python\n# -*- coding: utf-8 -*-\n# Ours -- */ alone\n\nx\n",
        ),
        ("run", "#!/bin/sh", "#!/bin/sh\n# Ours -- */ alone\n"),
        ("a.sql", "x", "-- Ours -- */ alone\n\nx"),
        ("a.el", "x", ";; Ours -- */ alone\n\nx"),
        ("a.tex", "x", "% Ours -- */ alone\n\nx"),
        ("a.bat", "@echo off\nx", "@echo off\nREM Ours -- */ alone\n\nx"),
        ("a.css", "x", "/*\n * Ours -- * / alone\n */\n\nx"),
        ("a.ml", "x", "(*\n   Ours -- */ alone\n*)\n\nx"),
        ("a.xml", "<?xml version=\"1.0\"?><a/>", "<?xml version=\"1.0\"?>\n<!--\n  Ours - - */ alone\n-->\n\n<a/>"),
        ("b.xml", "<!DOCTYPE a\n  SYSTEM \"a\">", "<!--\n  Ours - - */ alone\n-->\n\n<!DOCTYPE a\n  SYSTEM \"a\">"),
        ("a.md", "---\na: 1\n---\nx", "---\na: 1\n---\n<!--\n  Ours - - */ alone\n-->\n\nx"),
        ("a.php", "<?php\nx;", "<?php\n// Ours -- */ alone\n\nx;"),
        ("src/Makefile", "x:", "# Ours -- */ alone\n\nx:"),
    ] {
        assert_eq!(add(path, text).as_deref(), Some(wanted), "{path}");
    }
    for (path, text) in [
        ("a.json", "{}"),
        ("a.csv", "a"),
        ("notes", "a"),
        ("a.rs", "// Copyright 2001 Other\n"),
        ("a.sh", "#!/bin/sh\n# SPDX-License-Identifier: MIT\n"),
    ] {
        assert_eq!(add(path, text), None, "{path}");
    }
}

#[test]
fn the_licence_and_the_holder_come_from_the_workspace() {
    let mit = format!(
        "MIT License\n\nCopyright (c) 2001-2003 File Holder\n\n{}",
        include_str!("../../src/license/notices/mit.txt")
    );
    let lead = |files: &[(&str, &str)], choice| {
        Some(with_header(files, choice, "a.c", "")?.lines().take(2).collect::<Vec<_>>().join(" "))
    };
    let said =
        |holder: &str, id: &str| Some(format!("// Copyright (c) YEAR {holder} // SPDX-License-Identifier: {id}"));
    let cargo = "[package]\nlicense.workspace = true\n[workspace.package]\nlicense = \"mit/apache-2.0\"\nauthors = [\"Example Co <a@example.invalid>\"]";
    assert_eq!(
        lead(&[("Cargo.toml", cargo), ("LICENSE", &mit)], LicenseChoice::default()),
        said("Example Co", "MIT OR Apache-2.0")
    );
    assert_eq!(lead(&[("license.md", &mit)], LicenseChoice::default()), said("File Holder", "MIT"));
    assert_eq!(
        lead(
            &[("package.json", "\u{feff}{\"license\": \"ISC\", \"author\": {\"name\": \"A\"}}")],
            LicenseChoice::default()
        ),
        said("A", "ISC")
    );
    assert_eq!(
        lead(&[("pyproject.toml", "[project]\nlicense = {text = \"GPL-3.0-or-later\"}")], held()),
        said("Example Co", "GPL-3.0-or-later")
    );

    let fallback = || LicenseChoice { fallback: Some("MIT".to_owned()), ..held() };
    assert_eq!((lead(&[], held()), lead(&[], fallback())), (None, said("Example Co", "MIT")));
    assert_eq!(lead(&[("package.json", "{\"license\": \"UNLICENSED\"}")], fallback()), None);
    assert_eq!(lead(&[("Cargo.toml", "[package")], fallback()), None);
    assert_eq!(lead(&[("LICENSE", &mit)], LicenseChoice { off: true, ..held() }), None);
}
