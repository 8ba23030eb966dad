//! Source code repeats its braces and blank lines, so its lines can be paired in wrong ways.

use belay_history::text::{merge, split_lines};
use belay_protocol::*;

use crate::random::seeds;
use crate::world::*;

/// Functions by number, each with its statements.
type Program = Vec<(u32, Vec<String>)>;

fn statement(dice: &mut fastrand::Rng) -> String {
    let number = dice.u32(..);
    if dice.bool() {
        format!("    call{number}();\n")
    } else {
        format!("    if flag{number} {{\n        return;\n    }}\n")
    }
}

fn program(dice: &mut fastrand::Rng) -> Program {
    (0..5).map(|name| (name, (0..dice.usize(1..3)).map(|_| statement(dice)).collect())).collect()
}

fn text(program: &Program) -> String {
    program
        .iter()
        .map(|(name, body)| format!("\n#[test]\nfn f{name}() {{\n{}    done();\n}}\n", body.concat()))
        .collect()
}

/// Changes, removes or adds a neighbour to each of the named functions. A seed gives one change.
fn edited(mut program: Program, names: &[u32], seed: u64) -> Program {
    for name in names {
        let mut dice = fastrand::Rng::with_seed(seed * 100 + u64::from(*name));
        let Some(index) = program.iter().position(|(found, _)| found == name) else { continue };
        match dice.u32(..4) {
            0 => program.insert(index + 1, (dice.u32(10..), vec![statement(&mut dice)])),
            1 => drop(program.remove(index)),
            2 => program[index].1.push(statement(&mut dice)),
            _ => program[index].1[0] = statement(&mut dice),
        }
    }
    program
}

#[test]
fn a_merge_never_moves_a_line_into_another_function() {
    let (mut merges, seeds) = (0, seeds(3000));
    for seed in seeds.clone() {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (original, mut names) = (program(&mut dice), [0, 1, 2, 3, 4]);
        dice.shuffle(&mut names);
        let agents = edited(original.clone(), &names[..dice.usize(1..3)], seed);
        let [base, target, current] = [&agents, &original, &edited(agents.clone(), &names[3..], seed)].map(text);
        let merged =
            merge(&split_lines(base.as_bytes()), &split_lines(target.as_bytes()), &split_lines(current.as_bytes()));
        if merged.conflicts.is_empty() {
            // Where a function comes back beside a new one, either order is right.
            let functions = |text: &str| {
                std::collections::BTreeSet::from_iter(text.split("\n\n").map(|part| part.trim().to_owned()))
            };
            let wanted = text(&edited(original, &names[3..], seed));
            assert_eq!(functions(&String::from_utf8(merged.bytes).unwrap()), functions(&wanted), "seed {seed}");
            merges += 1;
        }
    }
    assert!(merges * 10 > seeds.end * 8, "only {merges} merged");
}

#[test]
fn undoing_a_hunk_of_several_rounds_changes_the_lines_that_it_showed() {
    for seed in seeds(60) {
        let (mut world, mut dice) = (World::new(), fastrand::Rng::with_seed(seed));
        let mut code = program(&mut dice);
        let original = text(&code);
        world.put("a", &original);
        for round in 1..=3 {
            world.round = round;
            code = edited(code, &[dice.u32(..5)], seed * 4 + u64::from(round));
            world.tool("a", text(&code));
        }
        let diff = world.history.diff(&diff_of("a", None)).unwrap();
        let hunk = dice.choice(&diff.hunks).unwrap();
        let [old, new] = [&diff.old, &diff.new].map(|side| split_lines(side.text.as_ref().unwrap().as_bytes()));
        let (start, end) = (hunk.new_start as usize, (hunk.new_start + hunk.new_count) as usize);
        let wanted =
            [&new[..start], &old[hunk.old_start as usize..][..hunk.old_count as usize], &new[end..]].concat().concat();
        assert!(world.undo(Undo { hunks: vec![hunk.id.clone().unwrap()], ..undo() }).applied, "seed {seed}");
        assert_eq!(world.text("a").into_bytes(), wanted, "seed {seed}");
        assert!(world.undo(Undo { all: true, ..undo() }).applied, "seed {seed}");
        assert_eq!(world.text("a"), original, "seed {seed}");
    }
}
