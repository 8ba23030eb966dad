#[cfg(unix)]
mod desktop;

use std::path::Path;

use belay_agent::{mcp_tool_name, parse_definition, tool_reference};
use belay_protocol::{Capability, Toolset};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn the_tool_reference_is_fresh() {
    let file = Path::new("../../../docs/tool-reference.md");
    if std::env::var_os("BELAY_RENEW_GENERATED").is_some() {
        std::fs::write(file, tool_reference()).unwrap();
    }
    let found = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(found == tool_reference(), "docs/tool-reference.md is stale: run `npm run generate`");
}

#[test]
fn an_agent_is_read_as_people_write_it() {
    let text = "\u{feff}\r\n--- \r\nToolset: Compact\r\ncapabilities: Coding, browser\r\ndeny:\r\n  - group: web\r\n  - Delete_File\r\n  - delte\r\n\
                shell-timeout: \"5\"\r\nstage_changes: yes\r\nmodel:\r\n---\r\nBe brief.\r\n---\r\n";
    let agent = parse_definition("a.md", text, 7).unwrap();
    assert_eq!((agent.toolset, agent.capabilities), (Toolset::Compact, vec![Capability::Coding, Capability::Browser]));
    assert_eq!(agent.deny, ["group:web", "delete_file", "delte"]);
    assert_eq!((agent.shell_timeout, agent.max_tool_rounds, agent.stage_changes, agent.model), (5, 7, true, None));
    assert_eq!((agent.instructions.as_str(), agent.warnings.len()), ("Be brief.\n---", 1));
    assert_eq!(parse_definition("a.md", "Only words.", 7).unwrap().instructions, "Only words.");
}

#[test]
fn a_wrong_agent_is_refused_with_its_line() {
    for (text, wanted) in [
        ("---\ndescription: a\ntools: [a]\n---\n", "line 3: `tools` is not a key"),
        ("---\n\ndeny: [group:nothing]\n---\n", "line 3: `deny` names group:nothing"),
        ("---\nshell_timeout: 0\n---\n", "line 2: `shell_timeout` has to be a whole number"),
        ("---\nmodel: a\ndescription: a: b\n---\n", "line 3: this is not valid YAML"),
        ("---\ndeny: [a]\ndeny: [b]\n---\n", "line 3"),
        ("---\ndeny: [a]\n", "line 1: the front matter has no closing"),
        ("deny: [run_shell]\n---\n", "line 1: settings have to stand between"),
    ] {
        let message = parse_definition("a.md", text, 7).unwrap_err().message;
        assert!(message.contains(wanted), "{message}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn remote_tools_get_names_that_every_provider_takes_and_that_differ(server in "[a-z0-9-]{1,40}", one in "[ab./é_ ]{1,70}", other in "[ab./é_ ]{1,70}") {
        let name = mcp_tool_name(&server, &one);
        prop_assert!(name.starts_with("mcp__") && name.len() <= 64, "{}", name);
        prop_assert!(name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)), "{}", name);
        for other in [other, one.replace('.', "/"), format!("{one}a")] {
            prop_assert_eq!(name == mcp_tool_name(&server, &other), one == other);
        }
    }

    #[test]
    fn a_denial_is_kept_or_the_file_is_refused(noise in prop::collection::vec(r"(model|description|é)?:? ?[\[\]{}&*!|>a'# -]{0,3}", 0..4)) {
        if let Ok(agent) = parse_definition("a.md", &format!("---\ndeny: [run_shell]\n{}\n---\n", noise.join("\n")), 7) {
            prop_assert_eq!(agent.deny, ["run_shell"]);
        }
    }
}
