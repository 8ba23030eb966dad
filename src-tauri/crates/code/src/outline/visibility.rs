//! Whether other code can use a declaration, by each language's own rule.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::language::Language;

pub struct Visibility<'source> {
    language: Language,
    source: &'source str,
    /// The file marks something as public. In one that does not, such as a script or a program's
    /// main file, everything at the top counts.
    marks_any: bool,
    /// The names in `export { a, b }` and `export default a`.
    exported: HashSet<&'source str>,
}

fn child_of_kind<'tree>(node: Node<'tree>, kind: &str) -> Option<Node<'tree>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

impl<'source> Visibility<'source> {
    pub fn new(language: Language, source: &'source str, root: Node<'_>) -> Self {
        let top: Vec<_> = root.named_children(&mut root.walk()).collect();
        let marks = |node: &Node<'_>| {
            node.kind() == "export_statement"
                || child_of_kind(*node, "visibility_modifier").is_some()
                || child_of_kind(*node, "modifiers").is_some_and(|all| child_of_kind(all, "public").is_some())
        };
        let lists = top
            .iter()
            .filter(|node| node.kind() == "export_statement")
            .filter_map(|node| child_of_kind(*node, "export_clause").or(child_of_kind(*node, "identifier")));
        let exported =
            lists.flat_map(|list| source[list.byte_range()].split([' ', ',', '{', '}', '\n', '\r', '\t'])).collect();
        Self { language, source, marks_any: top.iter().any(marks), exported }
    }

    /// `node` is the whole statement, `declaration` what it declares, and `holder` what it is a member of.
    pub fn is_public(&self, node: Node<'_>, declaration: Node<'_>, holder: Option<Node<'_>>) -> bool {
        let text = |node: Option<Node<'_>>| node.map_or("", |node| &self.source[node.byte_range()]);
        let named =
            if declaration.kind().ends_with("al_declaration") { declaration.named_child(0) } else { Some(declaration) };
        let name =
            text(named.and_then(|named| {
                ["name", "left", "property"].iter().find_map(|field| named.child_by_field_name(field))
            }));
        let holder_kind = holder.map_or("", |holder| holder.kind());
        match self.language {
            Language::Rust => {
                let is_traits = holder.is_some_and(|holder| holder.child_by_field_name("trait").is_some());
                child_of_kind(node, "visibility_modifier").is_some()
                    || is_traits
                    || ["trait_item", "enum_item"].contains(&holder_kind)
                    || ["impl_item", "macro_definition"].contains(&node.kind())
                    || (!self.marks_any && name != "tests")
            }
            Language::Python => !name.starts_with('_') || name.ends_with("__"),
            Language::Go => name.starts_with(char::is_uppercase) || name.is_empty() || name == "main",
            Language::C | Language::Cpp => {
                holder_kind.ends_with("_specifier")
                    || text(child_of_kind(declaration, "storage_class_specifier")) != "static"
            }
            Language::Java => {
                let modifiers: Vec<_> = text(child_of_kind(node, "modifiers")).split_whitespace().collect();
                let is_open = (holder.is_none() && !self.marks_any)
                    || holder_kind.contains("interface")
                    || holder_kind.contains("annotation")
                    || node.kind() == "enum_constant";
                modifiers.contains(&"public")
                    || modifiers.contains(&"protected")
                    || (is_open && !modifiers.contains(&"private"))
            }
            Language::JavaScript | Language::TypeScript | Language::Tsx => match holder {
                Some(_) => !name.starts_with('#') && text(child_of_kind(node, "accessibility_modifier")) != "private",
                None => {
                    !self.marks_any
                        || node.kind() == "export_statement"
                        || (!name.is_empty() && self.exported.contains(name))
                }
            },
        }
    }
}
