//! Finds what a function calls, and what becomes of each result.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::declarator::{declared, text, walk};
use super::expanded::Expanded;
use super::outline::{How, Use};

/// What is done with a value.
enum Fate<'t> {
    Used,
    Dropped,
    /// It goes into a variable, in this statement.
    Stored {
        variable: Node<'t>,
        statement: Node<'t>,
    },
}

pub fn in_function(function: Node, unit: &Expanded) -> Vec<Use> {
    let code = unit.code.as_str();
    let (mut locals, mut declarations) = (BTreeSet::new(), BTreeSet::new());
    let (mut calls, mut reads) = (Vec::new(), Vec::new());
    walk(function, |node, ancestors| {
        match node.kind() {
            "declaration" | "parameter_declaration" | "function_definition" => {
                for one in declared(node) {
                    declarations.insert(one.name.id());
                    if !one.is_function || node.kind() == "parameter_declaration" {
                        locals.insert(text(one.name, code));
                    }
                }
            }
            "call_expression" => calls.push((node, fate(node, ancestors, code))),
            "identifier" if !declarations.contains(&node.id()) && is_read(node, ancestors, code) => {
                reads.push((node, is_only_tested(ancestors)))
            }
            _ => {}
        }
        node.kind() != "sizeof_expression"
    });

    let read: BTreeSet<&str> = reads.iter().map(|&(node, _)| text(node, code)).collect();
    let mut uses = Vec::new();
    let mut callees = BTreeSet::new();
    for (call, fate) in calls {
        let callee = callee(call);
        callees.extend(callee.map(|callee| callee.id()));
        let how = match fate {
            Fate::Dropped => How::ResultDropped,
            Fate::Stored { variable, statement } => {
                let name = text(variable, code);
                let unread =
                    locals.contains(name) && (!read.contains(name) || is_overwritten(name, statement, code));
                if unread { How::ResultUnread(name.into()) } else { How::ResultUsed }
            }
            Fate::Used => How::ResultUsed,
        };
        let name = callee.map(|callee| text(callee, code));
        let place = unit.place(call.start_position().row);
        // A local of the same name is a pointer that is called, unless its scope is another block.
        if name.is_some_and(|name| locals.contains(name)) {
            uses.push(Use { name: None, place: place.clone(), how: how.clone() });
        }
        uses.push(Use { name: name.map(Into::into), place, how });
    }
    for (node, _) in reads.into_iter().filter(|(node, is_tested)| !is_tested && !callees.contains(&node.id()))
    {
        let name = text(node, code);
        if !locals.contains(name) {
            uses.push(Use {
                name: Some(name.into()),
                place: unit.place(node.start_position().row),
                how: How::Pointer,
            });
        }
    }
    uses
}

/// The name in `f(x)`, `(f)(x)` or `(*f)(x)`.
fn callee(call: Node<'_>) -> Option<Node<'_>> {
    let mut node = call.child_by_field_name("function")?;
    loop {
        node = match node.kind() {
            "identifier" => return Some(node),
            "parenthesized_expression" => node.named_child(0)?,
            "pointer_expression" => node.child_by_field_name("argument")?,
            _ => return None,
        };
    }
}

fn is_field(parent: Node, field: &str, child: Node) -> bool {
    parent.child_by_field_name(field) == Some(child)
}

fn is_plain_assignment(node: Node) -> bool {
    node.kind() == "assignment_expression"
        && node.child_by_field_name("operator").is_some_and(|op| op.kind() == "=")
}

fn is_read(name: Node, ancestors: &[Node], code: &str) -> bool {
    let is_target =
        ancestors.last().is_some_and(|&parent| is_plain_assignment(parent) && is_field(parent, "left", name));
    !is_target && !matches!(fate(name, ancestors, code), Fate::Dropped)
}

/// `if (is_valid == 0)` looks at a function's address, and no call can come of it.
fn is_only_tested(ancestors: &[Node]) -> bool {
    let parent = ancestors.iter().map(Node::kind).rfind(|&kind| kind != "parenthesized_expression");
    matches!(
        parent,
        Some("binary_expression" | "unary_expression" | "if_statement" | "while_statement" | "do_statement")
    )
}

fn fate<'t>(mut node: Node<'t>, ancestors: &[Node<'t>], code: &str) -> Fate<'t> {
    let mut variable = None;
    for (depth, &parent) in ancestors.iter().enumerate().rev() {
        let ends_here = match parent.kind() {
            "parenthesized_expression" => false,
            "expression_statement" => {
                // The last statement of `({ … })` is its value.
                let in_expression = depth >= 2 && ancestors[depth - 2].kind() == "parenthesized_expression";
                if in_expression && parent.next_named_sibling().is_none() {
                    return Fate::Used;
                }
                true
            }
            "cast_expression" => {
                parent.child_by_field_name("type").is_some_and(|to| text(to, code) == "void")
            }
            "comma_expression" => is_field(parent, "left", node),
            "for_statement" if !is_field(parent, "condition", node) => true,
            "init_declarator" | "assignment_expression" if variable.is_none() => {
                let target = parent.child_by_field_name("declarator").or(parent.child_by_field_name("left"));
                let stores = parent.kind() == "init_declarator" || is_plain_assignment(parent);
                variable = target.filter(|target| stores && target.kind() == "identifier" && *target != node);
                if variable.is_none() {
                    return Fate::Used;
                }
                false
            }
            "declaration" => true,
            _ => return Fate::Used,
        };
        if ends_here {
            return variable.map_or(Fate::Dropped, |variable| Fate::Stored { variable, statement: parent });
        }
        node = parent;
    }
    Fate::Used
}

/// Whether the very next statement of the block gives the variable a new value that owes nothing to the old.
fn is_overwritten(name: &str, statement: Node, code: &str) -> bool {
    let in_block = statement.parent().is_some_and(|parent| parent.kind() == "compound_statement");
    let next =
        statement.next_named_sibling().filter(|next| in_block && next.kind() == "expression_statement");
    let Some(assignment) =
        next.and_then(|next| next.named_child(0)).filter(|&node| is_plain_assignment(node))
    else {
        return false;
    };
    let count =
        |node: Node| super::lex::tokens(text(node, code)).iter().filter(|token| token.text == name).count();
    assignment.child_by_field_name("left").is_some_and(|left| text(left, code) == name)
        && count(assignment) == 1
        && count(statement) == 1
}
