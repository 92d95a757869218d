//! Finds a file's comments, which the preprocessor drops, and the code around each.

use super::lex::{self, Kind};
use super::outline::{Comment, Place};

pub fn read(file: &str, text: &str) -> Vec<Comment> {
    let mut comments: Vec<Comment> = Vec::new();
    let (mut code_before, mut opens_block, mut in_preamble) = (None, false, true);
    // The comments from here on have no code after them yet.
    let mut open = 0;
    for token in lex::live_tokens(text) {
        if token.kind != Kind::Comment {
            for comment in &mut comments[open..] {
                comment.code_after = Some(token.line);
            }
            open = comments.len();
            (code_before, opens_block) = (Some(token.last_line()), token.text == "{");
            in_preamble &= token.directive.is_some();
            continue;
        }
        let continues =
            |run: &&mut Comment| token.line <= run.last_line + 1 && code_before != Some(run.place.line);
        match comments[open..].last_mut().filter(continues) {
            Some(run) => {
                run.text.extend(["\n", token.text]);
                run.last_line = token.last_line();
            }
            None => comments.push(Comment {
                place: Place { file: file.into(), line: token.line },
                last_line: token.last_line(),
                text: token.text.into(),
                code_before,
                code_after: None,
                opens_block,
                in_preamble,
            }),
        }
    }
    comments
}
