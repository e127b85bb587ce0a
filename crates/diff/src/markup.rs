//! A diff as it is drawn: a tree of elements and plain text, cut to a size that a page can show.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Kind, Piece};

/// Bytes of unchanged text shown on each side of a change.
const CONTEXT: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Markup {
    pub nodes: Vec<Node>,
    /// Which of them is the change at the place that was asked for.
    pub focus: Option<usize>,
    /// Whether the limit left some changed text out.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Element(Style, Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Removed,
    Added,
    /// The letters that differ inside a changed word.
    Marked,
    /// Stands for text that is left out.
    Fold,
    /// Whitespace that is made visible.
    Space,
    Tab,
    Newline,
}

impl Style {
    /// The HTML tag and its class.
    pub fn element(self) -> (&'static str, Option<&'static str>) {
        match self {
            Style::Removed => ("del", None),
            Style::Added => ("ins", None),
            Style::Marked => ("mark", None),
            Style::Fold => ("span", Some("fold")),
            Style::Space => ("span", Some("space")),
            Style::Tab => ("span", Some("tab")),
            Style::Newline => ("span", Some("newline")),
        }
    }
}

/// Folds long unchanged stretches, and shows about `limit` bytes of text: the start, or the part
/// that holds byte `focus` of the new text.
pub fn markup(pieces: &[Piece], limit: usize, focus: Option<usize>) -> Markup {
    let focus = focus.map(|byte| piece_at(pieces, byte));
    let part = part_holding(pieces, limit, focus.unwrap_or(0));
    let mut out = Markup { cut: part.len() < pieces.len(), ..Markup::default() };
    out.nodes.extend((part.start > 0).then(fold));
    for index in part.clone() {
        let piece = &pieces[index];
        if piece.kind == Kind::Same {
            unchanged(&mut out.nodes, piece.text, index > 0, index + 1 < pieces.len());
            continue;
        }
        if focus == Some(index) {
            out.focus = Some(out.nodes.len());
        }
        let text = shown(piece, limit);
        out.nodes.push(changed(piece, text));
        if text.len() < piece.text.len() {
            out.cut = true;
            out.nodes.push(fold());
        }
    }
    out.nodes.extend((part.end < pieces.len()).then(fold));
    out
}

/// The last change that starts at or before `byte` of the new text.
fn piece_at(pieces: &[Piece], byte: usize) -> usize {
    let (mut found, mut start) = (0, 0);
    for (index, piece) in pieces.iter().enumerate() {
        if start <= byte && piece.kind != Kind::Same {
            found = index;
        }
        start += if piece.kind == Kind::Removed { 0 } else { piece.text.len() };
    }
    found
}

/// Parts are counted from the start, so typing moves none before it. Each begins with the
/// unchanged piece that ends the one before.
fn part_holding(pieces: &[Piece], limit: usize, wanted: usize) -> Range<usize> {
    let (mut start, mut bytes) = (0, 0);
    for (index, piece) in pieces.iter().enumerate() {
        bytes += shown(piece, limit).len();
        if piece.kind == Kind::Same && bytes >= limit && index > 0 && index + 1 < pieces.len() {
            if index > wanted {
                return start..index + 1;
            }
            (start, bytes) = (index, 0);
        }
    }
    start..pieces.len()
}

/// As much of a piece as is drawn. A change takes half of the limit at most, so that a long
/// removal leaves room for what replaces it.
fn shown<'a>(piece: &Piece<'a>, limit: usize) -> &'a str {
    let most = if piece.kind == Kind::Same { 3 * CONTEXT } else { limit / 2 };
    &piece.text[..piece.text.floor_char_boundary(most)]
}

fn fold() -> Node {
    Node::Element(Style::Fold, vec![Node::Text("…".into())])
}

fn unchanged(nodes: &mut Vec<Node>, text: &str, after_change: bool, before_change: bool) {
    if text.len() <= 3 * CONTEXT {
        return plain(nodes, text);
    }
    if after_change {
        plain(nodes, &text[..text.floor_char_boundary(CONTEXT)]);
    }
    nodes.push(fold());
    if before_change {
        plain(nodes, &text[text.floor_char_boundary(text.len() - CONTEXT)..]);
    }
}

fn changed(piece: &Piece, text: &str) -> Node {
    let unmarked = if text.trim().is_empty() { with_spaces } else { plain };
    let (mut nodes, mut done) = (Vec::new(), 0);
    for mark in piece.marks.iter().filter(|mark| mark.end <= text.len()) {
        let mut marked = Vec::new();
        with_spaces(&mut marked, &text[mark.clone()]);
        unmarked(&mut nodes, &text[done..mark.start]);
        nodes.push(Node::Element(Style::Marked, marked));
        done = mark.end;
    }
    unmarked(&mut nodes, &text[done..]);
    Node::Element(if piece.kind == Kind::Added { Style::Added } else { Style::Removed }, nodes)
}

/// The line feed alone shows a line end.
fn plain(nodes: &mut Vec<Node>, text: &str) {
    let text = if text.contains('\r') { text.replace('\r', "") } else { text.to_owned() };
    nodes.extend((!text.is_empty()).then_some(Node::Text(text)));
}

fn with_spaces(nodes: &mut Vec<Node>, text: &str) {
    let mut done = 0;
    for (at, space) in text.match_indices(|c: char| c.is_whitespace() && c != '\r') {
        let style = match space {
            "\n" => Style::Newline,
            "\t" => Style::Tab,
            _ => Style::Space,
        };
        plain(nodes, &text[done..at]);
        nodes.push(Node::Element(style, vec![Node::Text(space.into())]));
        done = at + space.len();
    }
    plain(nodes, &text[done..]);
}
