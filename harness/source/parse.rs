//! Parses preprocessed code, and writes what it declares and defines into the outline.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use tree_sitter::{Node, Parser};

use super::constants::{Definition, Value};
use super::declarator::{declared, has_keyword, text, walk};
use super::expanded::Expanded;
use super::outline::{Doubt, Function, Global, Outline, Parameter, Place, Prototype};
use super::{survey, unset, uses};

/// Adds one compiled file to the outline. Gives its enumerators and `const` variables.
pub fn read(unit: &Expanded, outline: &mut Outline) -> Result<Vec<Definition>> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c::LANGUAGE.into())?;
    let tree = parser.parse(&unit.code, None).context("the C parser did not start")?;
    let mut reader = Reader { unit, outline, typedefs: BTreeMap::new(), definitions: Vec::new() };
    walk(tree.root_node(), |node, ancestors| {
        let at_file_scope = ancestors.len() == 1;
        if at_file_scope || (ancestors.is_empty() && node.is_error()) {
            reader.check(node);
        }
        match node.kind() {
            "function_definition" => reader.function(node),
            // Directly under a function, a declaration is an old-style parameter.
            "declaration"
                if ancestors.last().is_some_and(|parent| parent.kind() != "function_definition") =>
            {
                reader.declaration(node, at_file_scope);
            }
            "type_definition" => reader.typedef(node),
            "enumerator_list" => reader.enumerators(node),
            _ => {}
        }
        true
    });
    Ok(reader.definitions)
}

struct Reader<'a> {
    unit: &'a Expanded,
    outline: &'a mut Outline,
    typedefs: BTreeMap<&'a str, Typedef>,
    definitions: Vec<Definition>,
}

struct Typedef {
    /// What it stands for, then what that stands for.
    meanings: Vec<String>,
    is_function: bool,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        text(node, &self.unit.code)
    }

    fn place(&self, node: Node) -> Place {
        self.unit.place(node.start_position().row)
    }

    fn last_line(&self, node: Node) -> usize {
        self.unit.place(node.end_position().row).line
    }

    /// Records a doubt about an item at file scope that did not parse as a declaration or a definition.
    fn check(&mut self, item: Node) {
        let is_statement = item.kind().ends_with("_statement") && !self.text(item).contains("assert");
        if !item.has_error() && !is_statement {
            return;
        }
        let mut first = item;
        while let Some(child) = first.children(&mut first.walk()).find(|child| child.has_error()) {
            first = child;
        }
        let body = item.child_by_field_name("body").filter(|_| item.kind() == "function_definition");
        self.outline.doubts.push(Doubt {
            place: self.place(first),
            words: survey::survey(self.text(item)).mentions,
            at_file_scope: body.is_none_or(|body| !is_one_block(self.text(body))),
        });
    }

    fn function(&mut self, node: Node) {
        let (Some(head), Some(body)) = (declared(node).pop(), node.child_by_field_name("body")) else {
            return;
        };
        let unit = self.unit;
        self.outline.unset.extend(unset::in_function(node, &unit.code, false, &|row| unit.place(row)));
        self.outline.functions.push(Function {
            name: self.text(head.name).into(),
            place: self.place(node),
            body_line: self.place(body).line,
            last_line: self.last_line(body),
            returns: self.meanings(node, head.stars),
            parameters: self.parameters(head.name),
            uses: uses::in_function(node, self.unit),
        });
    }

    /// The parameters of the function that has this name.
    fn parameters(&self, name: Node) -> Vec<Parameter> {
        let mut around = std::iter::successors(name.parent(), Node::parent);
        let Some(list) = around.find_map(|node| node.child_by_field_name("parameters")) else {
            return Vec::new();
        };
        let read = |node: Node| {
            let declarator =
                node.child_by_field_name("declarator").map_or("", |declarator| self.text(declarator));
            Parameter(self.meanings(node, declarator.matches(['*', '[']).count()))
        };
        list.named_children(&mut list.walk()).filter(|node| self.text(*node) != "void").map(read).collect()
    }

    fn declaration(&mut self, node: Node, at_file_scope: bool) {
        let code = &self.unit.code;
        let is_const = has_keyword(node, "const", code) || has_keyword(node, "constexpr", code);
        let typedef = node.child_by_field_name("type").and_then(|name| self.typedefs.get(self.text(name)));
        let of_function_type = typedef.is_some_and(|typedef| typedef.is_function);
        for one in declared(node) {
            let (name, place) = (self.text(one.name).to_owned(), self.place(one.name));
            if one.is_function || (one.is_plain && of_function_type) {
                let (place, last_line) = (self.place(node), self.last_line(node));
                self.outline.prototypes.push(Prototype { name, place, last_line });
                continue;
            }
            if let Some(value) = one.value.filter(|_| is_const && one.is_plain) {
                let value = Value::Text(self.text(value).into());
                self.definitions.push(Definition { name: name.clone(), place: place.clone(), value });
            }
            if at_file_scope && (one.value.is_some() || !has_keyword(node, "extern", code)) {
                let words = one.value.map(|value| survey::survey(self.text(value)).mentions);
                self.outline.entry_points.extend(words.unwrap_or_default());
                if !node.has_error() {
                    self.outline.globals.push(Global { name, place, is_const });
                }
            }
        }
    }

    fn typedef(&mut self, node: Node) {
        for one in declared(node) {
            let typedef = Typedef { meanings: self.meanings(node, one.stars), is_function: one.is_function };
            self.typedefs.insert(self.text(one.name), typedef);
        }
    }

    fn enumerators(&mut self, list: Node) {
        for (at, one) in list.named_children(&mut list.walk()).enumerate() {
            let Some(name) = one.child_by_field_name("name") else { continue };
            let value = match one.child_by_field_name("value") {
                Some(value) => Value::Text(self.text(value).into()),
                None if at == 0 => Value::Text("0".into()),
                None => Value::Next,
            };
            self.definitions.push(Definition {
                name: self.text(name).into(),
                place: self.place(name),
                value,
            });
        }
    }

    /// The type of a declaration as written, and then behind each `typedef`.
    fn meanings(&self, declaration: Node, stars: usize) -> Vec<String> {
        let written = declaration.child_by_field_name("type").map_or("int", |node| self.text(node));
        let behind =
            self.typedefs.get(written).map(|typedef| typedef.meanings.as_slice()).unwrap_or_default();
        let written: Vec<&str> = written.split('{').next().unwrap_or(written).split_whitespace().collect();
        let all = std::iter::once(written.join(" ")).chain(behind.iter().take(8).cloned());
        all.map(|name| format!("{name} {}", "*".repeat(stars)).trim_end().to_owned()).collect()
    }
}

/// Whether a body's first brace is closed by its last, so that the parser took in no more and no less.
fn is_one_block(body: &str) -> bool {
    let tokens = super::lex::tokens(body);
    let mut depth = 0;
    let closed_at = tokens.iter().position(|token| {
        depth += i64::from(token.text == "{") - i64::from(token.text == "}");
        depth == 0
    });
    closed_at.is_some_and(|at| at + 1 == tokens.len())
}
