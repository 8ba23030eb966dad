//! A file's declarations without their bodies.

mod kinds;
mod visibility;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use kinds::{Role, body_of, inner_declaration, keyword_of, role_of};
use tree_sitter::{Node, ParseOptions, ParseState, Parser};
use visibility::Visibility;

use crate::language::Language;

const PATIENCE: Duration = Duration::from_secs(10);
const DEEPEST: usize = 32;
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What other code can use, with its members.
    Signatures,
    /// Everything at the top level.
    Map,
}

#[derive(Debug)]
pub struct OutlineLine {
    /// From 1.
    pub line: usize,
    pub depth: usize,
    pub text: String,
}

/// A file with errors gives what could be parsed. None if parsing ran out of time.
pub fn outline(language: Language, source: &str, detail: Detail) -> Option<Vec<OutlineLine>> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).ok()?;
    let started = Instant::now();
    let mut watch =
        |_: &ParseState| if started.elapsed() > PATIENCE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let options = ParseOptions::new().progress_callback(&mut watch);
    let tree = parser.parse_with_options(
        &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(options),
    )?;
    let visibility = Visibility::new(language, source, tree.root_node());
    let mut outliner = Outliner { language, source, detail, visibility, lines: Vec::new() };
    outliner.add_members(tree.root_node(), None, 0, 0);
    Some(outliner.lines)
}

struct Outliner<'source> {
    language: Language,
    source: &'source str,
    detail: Detail,
    visibility: Visibility<'source>,
    lines: Vec<OutlineLine>,
}

impl Outliner<'_> {
    /// `holder` is the declaration whose body this is. `nesting` also counts what adds no depth.
    fn add_members(&mut self, body: Node<'_>, holder: Option<Node<'_>>, depth: usize, nesting: usize) {
        // C++ says it once for all the members that follow.
        let mut section_is_open = holder.is_none_or(|holder| holder.kind() != "class_specifier");
        for node in body.named_children(&mut body.walk()).filter(|_| nesting < DEEPEST) {
            if node.kind() == "access_specifier" {
                section_is_open = &self.source[node.byte_range()] != "private";
            }
            let declaration = inner_declaration(node);
            let Some(role) = role_of(self.language, declaration, holder.is_some()) else { continue };
            if role == Role::Transparent {
                self.add_members(body_of(declaration).unwrap_or(declaration), holder, depth, nesting + 1);
                continue;
            }
            if self.detail == Detail::Signatures
                && !(section_is_open && self.visibility.is_public(node, declaration, holder))
            {
                continue;
            }
            let body = body_of(declaration);
            // A comment between a head and its body belongs to the body.
            let before_body = body.map(|body| {
                std::iter::successors(body.prev_sibling(), Node::prev_sibling).find(|sibling| !sibling.is_extra())
            });
            let end = match (body, before_body.flatten()) {
                (Some(body), _) if body.kind() == "interface_type" => body.start_byte() + "interface".len(),
                (Some(body), last) => last.map_or(body.start_byte(), |last| last.end_byte()),
                (None, _) => node.end_byte(),
            };
            let head = self.source.get(node.start_byte()..end).unwrap_or_default();
            let head =
                if body.is_none() && role == Role::Value { head.lines().next().unwrap_or_default() } else { head };
            let head = format!("{}{head}", keyword_of(node));
            self.lines.push(OutlineLine { line: node.start_position().row + 1, depth, text: one_line(&head) });
            // All of a C++ file may lie in a namespace.
            let opens = self.detail == Detail::Signatures || declaration.kind() == "namespace_definition";
            if let Some(body) = body.filter(|_| role == Role::Holder && opens) {
                self.add_members(body, Some(declaration), depth + 1, nesting + 1);
            }
        }
    }
}

fn one_line(text: &str) -> String {
    let words = text[..text.floor_char_boundary(8 * LONGEST_LINE)].split_whitespace().collect::<Vec<_>>().join(" ");
    let words = words.replace("( ", "(").replace(", )", ")").replace(" )", ")");
    let kept = words[..words.floor_char_boundary(LONGEST_LINE)].trim_end_matches([' ', ';', '{', '=']);
    format!("{kept}{}", if words.len() > LONGEST_LINE { "…" } else { "" })
}
