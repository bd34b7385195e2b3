//! GML as it is really written: repeated labels, undeclared parallel edges, any nesting.

use ringleader_sim_core::internal::fold;

use super::edges::{Edges, Flaw};
use crate::base::limits::GRAPH_DEPTH;
use crate::base::text::shortened;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
    Quoted(&'a str),
}

struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Result<Option<(usize, Token<'a>)>, Flaw> {
        let mut rest = self.text[self.offset..].trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, after)| after.trim_ascii_start());
        }
        let start = self.text.len() - rest.len();
        let (length, token) = match rest.bytes().next() {
            None => return Ok(None),
            Some(b'[') => (1, Token::Open),
            Some(b']') => (1, Token::Close),
            Some(b'"') => {
                // Some writers escape a quote with a backslash; others end a path with one.
                let closes =
                    |&end: &usize| !rest[..end].ends_with('\\') || rest[end + 1..].starts_with(['\n', '\r']);
                let end = rest.match_indices('"').skip(1).map(|quote| quote.0).find(closes);
                let end = end.ok_or_else(|| Flaw::new(start, "this string has no closing quote"))?;
                (end + 1, Token::Quoted(&rest[1..end]))
            }
            Some(_) => {
                let end = rest.bytes().position(|byte| byte.is_ascii_whitespace() || b"[]\"".contains(&byte));
                let word = &rest[..end.unwrap_or(rest.len())];
                (word.len(), Token::Word(word))
            }
        };
        self.offset = start + length;
        Ok(Some((start, token)))
    }
}

/// Whether `graph [` comes within the first few words.
pub fn opens_a_graph(text: &str) -> bool {
    let mut tokens = Tokens { text, offset: 0 };
    let first: Vec<_> = (0..12).map_while(|_| tokens.next().ok().flatten()).map(|token| token.1).collect();
    first.windows(2).any(|pair| pair == [Token::Word("graph"), Token::Open])
}

pub fn parse(text: &str, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let mut tokens = Tokens { text, offset: 0 };
    // The open blocks, and the plain values of the node or edge among them.
    let (mut blocks, mut values) = (Vec::<(&str, usize)>::new(), Vec::new());
    let mut graphs = 0;
    while let Some((offset, token)) = tokens.next()? {
        let key = match token {
            Token::Word(key) if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => key,
            Token::Close => {
                let (block, start) =
                    blocks.pop().ok_or_else(|| Flaw::new(offset, "this `]` closes nothing"))?;
                if blocks.len() == 1 && blocks[0].0.eq_ignore_ascii_case("graph") {
                    add(block, &values, start, edges)?;
                }
                continue;
            }
            _ => {
                return Err(Flaw::new(
                    offset,
                    format!("expected a key, but found `{}`", shortened(&text[offset..tokens.offset], 30)),
                ));
            }
        };
        match tokens.next()?.map(|token| token.1) {
            Some(Token::Open) if blocks.len() == GRAPH_DEPTH => {
                return Err(Flaw::new(offset, format!("brackets may nest at most {GRAPH_DEPTH} deep")));
            }
            Some(Token::Open) => {
                graphs += usize::from(blocks.is_empty() && key.eq_ignore_ascii_case("graph"));
                if graphs > 1 {
                    return Err(Flaw::new(offset, "a second graph begins here; keep one in a file"));
                }
                if blocks.len() == 1 {
                    values.clear();
                }
                blocks.push((key, offset));
            }
            Some(Token::Word(value) | Token::Quoted(value)) if blocks.len() == 2 => values.push((key, value)),
            Some(Token::Word(_) | Token::Quoted(_)) => {}
            Some(Token::Close) | None => {
                return Err(Flaw::new(offset, format!("`{}` has no value", shortened(key, 30))));
            }
        }
    }
    match blocks.last() {
        Some(&(block, start)) => Err(Flaw::new(
            start,
            format!("this `{}` has no closing `]`; is the file cut short?", shortened(block, 30)),
        )),
        None if graphs == 0 => Err(Flaw::new(0, "there is no `graph [ … ]` in this GML file")),
        None => edges.check_declared(),
    }
}

fn add(block: &str, values: &[(&str, &str)], offset: usize, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let find = |name: &str| {
        let exact = values.iter().find(|value| value.0 == name);
        exact.or_else(|| values.iter().find(|value| fold(value.0) == fold(name))).map(|value| value.1)
    };
    let need =
        |name: &str| find(name).ok_or_else(|| Flaw::new(offset, format!("this {block} has no `{name}`")));
    if block.eq_ignore_ascii_case("node") {
        let node = edges.declare(need("id")?, offset)?;
        if values.contains(&("isGroup", "1")) {
            edges.mark_as_group(node);
        }
    } else if block.eq_ignore_ascii_case("edge") {
        // Gephi and Newman's files call the weight `value`.
        let weight = edges
            .attribute
            .and_then(|name| find(name).or_else(|| find("value").filter(|_| name == "weight")));
        edges.add(need("source")?, need("target")?, weight, offset)?;
    }
    Ok(())
}
