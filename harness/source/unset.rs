//! Finds local variables that are read before they are set.
//!
//! Compilers find the usual cases only while they optimise, which takes longer than the build itself. This
//! goes by the order of a variable's mentions, and keeps silent where that cannot tell.

use tree_sitter::{Node, Parser};

use super::declarator::{declared, has_keyword, text, walk};
use super::outline::Place;

/// A function with more bytes or more variables than these is no coursework, and would be slow to check.
const MOST_BYTES: usize = 64 * 1024;
const MOST_VARIABLES: usize = 100;
const LOOPS: [&str; 3] = ["for_statement", "while_statement", "do_statement"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unset {
    pub name: String,
    /// Where it is read.
    pub place: Place,
    /// Nothing sets it before. Otherwise only an `if` does.
    pub is_certain: bool,
}

/// One mention of a variable.
struct Mention<'t> {
    node: Node<'t>,
    /// From the variable's block down to the mention's parent.
    path: Vec<Node<'t>>,
    /// The expression that sets it, or that may.
    sets: Option<Node<'t>>,
}

/// The C parser follows the plain functions of a beginner's C++. Those that it cannot follow are passed over.
pub fn in_cpp(file: &str, source: &str) -> Vec<Unset> {
    let code = source.replace("std::", "");
    let mut parser = Parser::new();
    let tree =
        parser.set_language(&tree_sitter_c::LANGUAGE.into()).ok().and_then(|()| parser.parse(&code, None));
    let mut found = Vec::new();
    if let Some(tree) = tree {
        walk(tree.root_node(), |node, _| {
            let is_function = node.kind() == "function_definition";
            if is_function {
                found.extend(in_function(node, &code, true, &|row| Place {
                    file: file.into(),
                    line: row + 1,
                }));
            }
            !is_function
        });
    }
    found
}

/// With `is_cpp`, a call or a `>>` may set the variable. `place` gives the origin of a row of `code`.
pub fn in_function(function: Node, code: &str, is_cpp: bool, place: &dyn Fn(usize) -> Place) -> Vec<Unset> {
    let body = function
        .child_by_field_name("body")
        .filter(|body| !body.has_error() && body.byte_range().len() < MOST_BYTES);
    let (mut variables, mut jumps) = (Vec::new(), false);
    let Some(body) = body else { return Vec::new() };
    walk(body, |node, ancestors| {
        jumps |= node.kind() == "goto_statement";
        let kind = node.child_by_field_name("type").map(|kind| kind.kind());
        let is_number = matches!(kind, Some("primitive_type" | "sized_type_specifier"));
        let is_kept = || has_keyword(node, "static", code) || has_keyword(node, "extern", code);
        if node.kind() == "declaration" && is_number && !is_kept() {
            let unset = declared(node).into_iter().filter(|one| one.value.is_none() && !one.is_function);
            variables.extend(unset.filter_map(|one| Some((one.name, *ancestors.last()?))));
        }
        true
    });
    let check = |(name, block): (Node, Node)| {
        let (row, is_certain) = first_unset_read(&mentions(name, block, code, is_cpp)?, code)?;
        Some(Unset { name: text(name, code).into(), place: place(row), is_certain })
    };
    variables.into_iter().filter(|_| !jumps).take(MOST_VARIABLES).filter_map(check).collect()
}

/// The mentions after the declaration, in the order in which they first happen. `None` if the name is declared again.
fn mentions<'t>(name: Node<'t>, block: Node<'t>, code: &str, is_cpp: bool) -> Option<Vec<Mention<'t>>> {
    let is_array = name.parent()?.kind() == "array_declarator";
    let (mut all, mut is_shadowed) = (Vec::new(), false);
    walk(block, |node, path| {
        if node.kind() == "identifier"
            && node.start_byte() > name.start_byte()
            && text(node, code) == text(name, code)
        {
            is_shadowed |=
                path.last().and_then(|parent| parent.child_by_field_name("declarator")) == Some(node);
            all.push(Mention { node, path: path.to_vec(), sets: setter(node, path, is_array, is_cpp) });
        }
        node.kind() != "sizeof_expression"
    });
    all.sort_by_key(|mention| {
        // The third part of a `for` runs after its body, and an assignment after its right side.
        let updates =
            |node: &&Node| node.child_by_field_name("update").is_some_and(|part| holds(part, mention.node));
        let late = mention.path.iter().find(updates).map(Node::end_byte);
        let own = mention.sets.unwrap_or(mention.node).end_byte();
        (late.unwrap_or(own), own, mention.sets.is_some())
    });
    (!is_shadowed).then_some(all)
}

/// The expression that sets the variable at this mention, or that may. `None` for a read.
fn setter<'t>(mention: Node<'t>, path: &[Node<'t>], is_array: bool, is_cpp: bool) -> Option<Node<'t>> {
    let mut inner = mention;
    for &outer in path.iter().rev() {
        let is = |field| outer.child_by_field_name(field) == Some(inner);
        let operator = outer.child_by_field_name("operator").map(|operator| operator.kind());
        match (outer.kind(), operator) {
            ("parenthesized_expression", _) => {}
            ("subscript_expression", _) if is_array && is("argument") => {}
            // An array that is named whole, or a row of one, is a pointer to write through.
            _ if is_array && inner == mention => return Some(mention),
            ("argument_list", _) if is_array || is_cpp => return Some(mention),
            ("assignment_expression", Some("=")) if is("left") => return Some(outer),
            ("pointer_expression", Some("&")) | ("gnu_asm_output_operand", _) => return Some(mention),
            ("binary_expression", Some(">>")) if is_cpp && is("right") => return Some(mention),
            ("cast_expression", _) if outer.parent()?.kind() == "expression_statement" => {
                return Some(mention);
            }
            _ => return None,
        }
        inner = outer;
    }
    None
}

/// The row of the first read, if the variable can be unset there, and whether it surely is.
fn first_unset_read(mentions: &[Mention], code: &str) -> Option<(usize, bool)> {
    let first = mentions.iter().position(|mention| mention.sets.is_none())?;
    let (before, read, after) = (&mentions[..first], &mentions[first], &mentions[first + 1..]);
    let row = read.node.start_position().row;
    let outer_loop = read.path.iter().skip(1).position(|node| LOOPS.contains(&node.kind())).map(|at| at + 1);
    let in_that_loop = |mention: &Mention| outer_loop.is_some_and(|at| holds(read.path[at], mention.node));
    if before.is_empty() {
        // A loop may skip the read until it has set the variable, as in `if (i > 0 && x > last)`.
        let sets_afresh = |mention: &&Mention| {
            mention.sets.is_some_and(|set| {
                !mentions.iter().any(|other| other.sets.is_none() && holds(set, other.node))
            })
        };
        let set_later = after.iter().filter(sets_afresh).any(in_that_loop);
        let is_guarded =
            outer_loop.is_some_and(|at| read.path[at..].iter().any(|node| guards(*node, read.node)));
        return (!(set_later && is_guarded)).then_some((row, true));
    }
    // A flag that is only ever raised, as in `if (x == key) found = 1;`.
    let constant = |mention: &Mention| {
        let value = mention
            .sets?
            .child_by_field_name("right")
            .filter(|value| ["number_literal", "true", "false"].contains(&value.kind()))?;
        let is_lone_if = |node: &Node| {
            node.kind() == "if_statement"
                && !holds(*node, read.node)
                && node.child_by_field_name("alternative").is_none()
        };
        let is_direct = mention.sets?.child_by_field_name("left") == Some(mention.node);
        (is_direct && mention.path.iter().any(is_lone_if) && !in_that_loop(mention))
            .then(|| text(value, code))
    };
    let value = constant(&before[0])?;
    let is_skippable = read.path.iter().any(|node| guards(*node, read.node));
    (!is_skippable && before.iter().all(|mention| constant(mention) == Some(value))).then_some((row, false))
}

/// Whether `node` can be run without `inner`, which is a part of it.
fn guards(node: Node, inner: Node) -> bool {
    let within = |field| node.child_by_field_name(field).is_some_and(|part| holds(part, inner));
    match (node.kind(), node.child_by_field_name("operator").map(|operator| operator.kind())) {
        ("if_statement" | "conditional_expression" | "switch_statement", _) => !within("condition"),
        ("binary_expression", Some("&&" | "||")) => within("right"),
        // An earlier `continue` skips the rest of its block.
        ("compound_statement", _) => {
            let mut skips = false;
            walk(node, |part, _| {
                skips |= part.kind() == "continue_statement";
                part.start_byte() < inner.start_byte() && !skips
            });
            skips
        }
        _ => false,
    }
}

fn holds(outer: Node, inner: Node) -> bool {
    outer.start_byte() <= inner.start_byte() && inner.end_byte() <= outer.end_byte()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(body: &str) -> String {
        let all = in_cpp("a", &format!("int main() {{ int x, n = 3, i = 0;\n{body} }}"));
        Vec::from_iter(all.iter().map(|one| format!("{}:{}", one.name, one.place.line))).join(" ")
    }

    #[test]
    fn the_usual_slips_are_found() {
        for body in [
            "while (scanf(\"%d\", &n) == 1) x += n;",
            "for (; i < n; i++) if (i % 2) x = x + 1;",
            "while (n--) if (n > x) x = n;",
            "while (x != 0) std::cin >> x;",
            "while (n--) if (n == 2) x = 1; if (x) return 1;",
        ] {
            assert_eq!(found(body), "x:2", "{body}");
        }
        assert_eq!(found("int seen[9];\nseen[n]++;"), "seen:3");
    }

    #[test]
    fn sound_code_gets_no_remark() {
        for body in [
            "scanf(\"%d\", &x); return x;",
            "if (n) x = 1; else x = 1; return x;",
            "if (n > 0) x = 1; if (n <= 0) x = 2; return x;",
            "if (n) x = 1; if (n) return x;",
            "for (; i < n; i++) { if (i > 0 && x > i) n--; x = i; }",
            "for (; i < n; i++) { if (i == 0) x = 0; x += i; }",
            "for (; i < n; i += x) x = 2;",
            "do { x = n--; } while (x);",
            "char s[9]; gets(s); static int k; k++; return s[0] + sizeof x;",
            "{ int x = 1; return x; }",
        ] {
            assert_eq!(found(body), "", "{body}");
        }
    }
}
