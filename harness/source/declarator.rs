//! Helpers for the syntax tree: walking it, and reading what a C declarator declares.

use tree_sitter::Node;

/// What one declarator says of its name.
#[derive(Debug)]
pub struct Declared<'t> {
    pub name: Node<'t>,
    /// A function, and not a pointer to one.
    pub is_function: bool,
    /// Neither a pointer, an array nor a function.
    pub is_plain: bool,
    /// How many `*` its type has, or the type that it returns.
    pub stars: usize,
    pub value: Option<Node<'t>>,
}

/// Each thing that a declaration, a definition, a parameter or a `typedef` declares.
pub fn declared(declaration: Node<'_>) -> Vec<Declared<'_>> {
    declaration.children_by_field_name("declarator", &mut declaration.walk()).filter_map(read).collect()
}

fn read(mut node: Node<'_>) -> Option<Declared<'_>> {
    let value = node.child_by_field_name("value");
    let (mut innermost, mut stars) = (None, 0);
    loop {
        node = match node.kind() {
            "identifier" | "type_identifier" | "primitive_type" => {
                let is_function = innermost == Some("function_declarator");
                return Some(Declared {
                    name: node,
                    is_function,
                    is_plain: innermost.is_none(),
                    stars,
                    value,
                });
            }
            "parenthesized_declarator" | "attributed_declarator" => node.named_child(0)?,
            "init_declarator" => node.child_by_field_name("declarator")?,
            kind => {
                innermost = Some(kind);
                stars += usize::from(kind == "pointer_declarator");
                node.child_by_field_name("declarator")?
            }
        };
    }
}

/// Whether a declaration has a word such as `const` or `extern` before its declarators.
pub fn has_keyword(declaration: Node, keyword: &str, code: &str) -> bool {
    declaration.children(&mut declaration.walk()).any(|child| text(child, code) == keyword)
}

pub fn text<'c>(node: Node, code: &'c str) -> &'c str {
    code.get(node.byte_range()).unwrap_or_default()
}

/// Visits `root` and each named node under it in order, with its ancestors from `root` down.
/// It goes into a node if `visit` says so. It does not recurse, since a source may nest without end.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> bool) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if node.is_named() && visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() {
                return;
            }
            cursor.goto_parent();
        }
    }
}
