//! A diff on the page. It is patched in place, as a keystroke changes one word of hundreds.

use std::sync::Arc;

use emend_diff::{Markup, Node, markup};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

use super::settle;

/// Bytes of a diff that are drawn until the reader asks for all of it.
pub const DIFF_LIMIT: usize = 6_000;
/// Past either, it scrolls in a box of its own.
const LONG_BYTES: usize = 1_000;
const LONG_LINES: usize = 13;

/// The diff of two texts that do not change.
pub fn diff(old: String, new: String) -> AnyView {
    let limit = RwSignal::new(DIFF_LIMIT);
    let draw = move || Arc::new(markup(&emend_diff::diff(&old, &new), limit.get(), None));
    drawn(Signal::derive(draw), limit)
}

pub fn drawn(markup: Signal<Arc<Markup>>, limit: RwSignal<usize>) -> AnyView {
    let node = NodeRef::<html::Div>::new();
    let (long, cut) = (RwSignal::new(false), RwSignal::new(false));
    Effect::new(move |old: Option<Arc<Markup>>| {
        let Some(text) = node.get() else { return Arc::default() };
        let (old, new) = (old.unwrap_or_default(), markup.get());
        let _ = patch(&text, &old.nodes, &new.nodes);
        let is_long = fit(&new.nodes, (LONG_BYTES, LONG_LINES)).is_none();
        settle(long, is_long);
        settle(cut, new.cut);
        if let Some(focus) = new.focus.filter(|_| is_long) {
            request_animation_frame(move || scroll_to(&text, focus));
        }
        new
    });
    view! {
        <div class="diff">
            <div node_ref=node class="text" class:long=long tabindex=move || long.get().then_some(0) dir="auto"></div>
            <button class="link" hidden=move || !cut.get() on:click=move |_| limit.set(usize::MAX)>
                "Show the whole diff"
            </button>
        </div>
    }
    .into_any()
}

/// Takes the nodes' bytes and line ends from `room`. `None` as soon as either runs out.
fn fit(nodes: &[Node], room: (usize, usize)) -> Option<(usize, usize)> {
    nodes.iter().try_fold(room, |(bytes, lines), node| match node {
        Node::Text(text) => {
            Some((bytes.checked_sub(text.len())?, lines.checked_sub(text.matches('\n').count())?))
        }
        Node::Element(_, children) => fit(children, (bytes, lines)),
    })
}

/// Turns the children of `parent` from `old` into `new`.
fn patch(parent: &web_sys::Node, old: &[Node], new: &[Node]) -> Result<(), JsValue> {
    let same = |(old, new): &(&Node, &Node)| old == new;
    let start = old.iter().zip(new).take_while(same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
    let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut next = parent.child_nodes().item(start as u32);
    for at in 0..old.len().max(new.len()) {
        let child = next.clone().filter(|_| at < old.len());
        if let Some(child) = &child {
            next = child.next_sibling();
        }
        match (child.zip(old.get(at)), new.get(at)) {
            (Some((child, Node::Text(_))), Some(Node::Text(text))) => {
                child.set_node_value(Some(text))
            }
            (Some((child, Node::Element(was, old))), Some(Node::Element(style, new)))
                if was == style =>
            {
                patch(&child, old, new)?
            }
            (child, node) => {
                child.map(|(child, _)| parent.remove_child(&child)).transpose()?;
                node.map(|node| parent.insert_before(&build(node)?, next.as_ref())).transpose()?;
            }
        }
    }
    Ok(())
}

fn build(node: &Node) -> Result<web_sys::Node, JsValue> {
    match node {
        Node::Text(text) => Ok(document().create_text_node(text).into()),
        Node::Element(style, children) => {
            let (tag, class) = style.element();
            let element = document().create_element(tag)?;
            class.inspect(|class| element.set_class_name(class));
            for child in children {
                element.append_child(&build(child)?)?;
            }
            Ok(element.into())
        }
    }
}

/// Brings the end of a change into the box, without moving the page as `scrollIntoView` would.
fn scroll_to(parent: &Element, child: usize) {
    let child = parent.child_nodes().item(child as u32);
    let Some(child) = child.and_then(|child| child.dyn_into::<Element>().ok()) else { return };
    let (frame, child) = (parent.get_bounding_client_rect(), child.get_bounding_client_rect());
    if !(frame.top() + 1.0..frame.bottom()).contains(&child.bottom()) {
        parent.scroll_by_with_x_and_y(0.0, child.bottom() - frame.top() - frame.height() / 2.0);
    }
}
