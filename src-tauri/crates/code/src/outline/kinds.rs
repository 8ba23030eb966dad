//! Which nodes of each grammar are declarations.

use tree_sitter::Node;

use crate::language::Language;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It has members.
    Holder,
    /// It is shown up to its body.
    Signature,
    /// Its first line is shown.
    Value,
    /// It is not shown, and what it holds is.
    Transparent,
}

/// The kinds of each role, in the order above.
fn kinds(language: Language) -> [&'static str; 4] {
    match language {
        Language::Rust => [
            "struct_item enum_item union_item trait_item impl_item mod_item",
            "function_item function_signature_item field_declaration enum_variant associated_type type_item",
            "const_item static_item macro_definition",
            "foreign_mod_item",
        ],
        Language::Python => ["class_definition", "function_definition", "assignment type_alias_statement", ""],
        Language::JavaScript | Language::TypeScript | Language::Tsx => [
            "class_declaration abstract_class_declaration class interface_declaration enum_declaration internal_module module",
            "function_declaration generator_function_declaration function_signature function_expression arrow_function \
             method_definition method_signature abstract_method_signature property_signature call_signature \
             index_signature type_alias_declaration",
            "lexical_declaration variable_declaration field_definition public_field_definition enum_assignment \
             property_identifier export_statement assignment_expression",
            "",
        ],
        Language::Go => [
            "type_spec",
            "function_declaration method_declaration field_declaration method_elem type_alias",
            "const_spec var_spec",
            "type_declaration const_declaration var_declaration var_spec_list field_declaration_list",
        ],
        Language::C | Language::Cpp => [
            "struct_specifier union_specifier enum_specifier class_specifier namespace_definition",
            "function_definition field_declaration type_definition alias_declaration declaration",
            "preproc_def preproc_function_def enumerator concept_definition",
            "preproc_ifdef preproc_if preproc_else preproc_elif linkage_specification",
        ],
        Language::Java => [
            "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
            "method_declaration constructor_declaration annotation_type_element_declaration",
            "field_declaration constant_declaration enum_constant",
            "enum_body_declarations",
        ],
    }
}

pub fn role_of(language: Language, node: Node<'_>, is_member: bool) -> Option<Role> {
    if node.is_error() && !is_member {
        return Some(Role::Transparent);
    }
    let roles = [Role::Holder, Role::Signature, Role::Value, Role::Transparent];
    roles
        .into_iter()
        .zip(kinds(language))
        .find(|(_, kinds)| kinds.split_whitespace().any(|kind| kind == node.kind()))
        .map(|(role, _)| role)
}

/// The declaration within an export, a decorator, a template or a statement.
pub fn inner_declaration(node: Node<'_>) -> Node<'_> {
    let is_function = |value: &Node<'_>| value.child_by_field_name("body").is_some();
    let inner = match node.kind() {
        "export_statement" => {
            node.child_by_field_name("declaration").or(node.child_by_field_name("value").filter(is_function))
        }
        "decorated_definition" => node.child_by_field_name("definition"),
        "template_declaration" => node.named_children(&mut node.walk()).last(),
        "expression_statement" | "ambient_declaration" => node.named_child(0),
        _ => None,
    };
    // No grammar nests these deeply, and a broken file must not make this run on.
    inner.map_or(node, |inner| if inner.kind() == node.kind() { inner } else { inner_declaration(inner) })
}

pub fn body_of(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        // A tuple's fields and a variant's are a part of its signature.
        "enum_variant" => None,
        "struct_item" => node.child_by_field_name("body").filter(|body| body.kind() == "field_declaration_list"),
        "type_spec" => {
            let kind = node.child_by_field_name("type")?;
            match kind.kind() {
                "struct_type" => kind.named_child(0),
                "interface_type" => Some(kind),
                _ => None,
            }
        }
        "lexical_declaration" | "variable_declaration" => function_body(node.named_child(0)?),
        "field_definition" | "public_field_definition" | "assignment_expression" => function_body(node),
        "declaration" => node.child_by_field_name("declarator")?.child_by_field_name("value"),
        _ => node.child_by_field_name("body"),
    }
}

/// Of a function that is a variable's value.
fn function_body(holder: Node<'_>) -> Option<Node<'_>> {
    holder.child_by_field_name("value").or(holder.child_by_field_name("right"))?.child_by_field_name("body")
}

/// Go says it once for a group of declarations.
pub fn keyword_of(node: Node<'_>) -> &'static str {
    match node.kind() {
        "type_spec" | "type_alias" => "type ",
        "const_spec" => "const ",
        "var_spec" => "var ",
        _ => "",
    }
}
