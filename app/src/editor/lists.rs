//! Lists that keep their rows' elements, and long lists that are built as they are reached.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use super::widgets::after;

type Row = Arc<dyn Fn(usize) -> AnyView + Send + Sync>;

/// A row for each key. A row is built once, and lasts for as long as its key is in the list.
pub fn keyed(
    keys: Signal<Vec<usize>>,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed_rows(keys, Arc::new(row))
}

fn keyed_rows(keys: Signal<Vec<usize>>, row: Row) -> AnyView {
    view! { <For each=move || keys.get() key=|key| *key children=move |key| untrack(|| row(key)) /> }.into_any()
}

/// New elements whenever `version` changes. Leptos would reuse the old ones, and with them a
/// textarea's text and undo history.
pub fn afresh(
    version: Signal<usize>,
    build: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(Signal::derive(move || vec![version.get()]), move |_| build())
}

/// Rows that fill a screen, and so are built at once.
const FIRST: usize = 5;
const BLOCK: usize = 20;
/// Up to this row, blocks are built in the moments after the first paint without being scrolled to.
const SOON: usize = 125;

fn rows_of(block: usize) -> Range<usize> {
    match block {
        0 => 0..FIRST,
        _ => FIRST + (block - 1) * BLOCK..FIRST + block * BLOCK,
    }
}

/// Like [`keyed`], but a block of rows is built only when it comes near the screen or holds the
/// position `wanted`. Until then it takes up `row_height` pixels a row.
pub fn lazy(
    keys: Memo<Vec<usize>>,
    wanted: Signal<usize>,
    row_height: usize,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    lazy_rows(keys, wanted, row_height, Arc::new(row))
}

fn lazy_rows(
    keys: Memo<Vec<usize>>,
    wanted: Signal<usize>,
    row_height: usize,
    row: Row,
) -> AnyView {
    let reached = RwSignal::new(BTreeSet::new());
    let reach = move |block| reached.try_maybe_update(|reached| (reached.insert(block), ()));
    let is_seen = Cell::new(false);
    let observer = StoredValue::new_local(observe(move |block| {
        reach(block);
        if !is_seen.replace(true) {
            let rows = keys.try_with_untracked(Vec::len).unwrap_or(0).min(SOON);
            for block in (1..).take_while(|block| rows_of(*block).start < rows) {
                after(40 * block as u64, move || _ = reach(block));
            }
        }
    }));
    on_cleanup(move || {
        _ = observer
            .try_with_value(|observer| observer.as_ref().map(IntersectionObserver::disconnect))
    });

    let blocks = Memo::new(move |_| {
        (0..).take_while(|block| rows_of(*block).start < keys.read().len()).collect::<Vec<_>>()
    });
    keyed(blocks.into(), move |block| {
        let Range { start, end } = rows_of(block);
        let built = Memo::new(move |built| {
            block == 0
                || built == Some(&true)
                || reached.read().contains(&block)
                || (start..end).contains(&wanted.get())
        });
        let own = Memo::new(move |_| match built.get() {
            true => keys.read().iter().take(end).skip(start).copied().collect(),
            false => Vec::new(),
        });
        let height = move || {
            let count = keys.read().len().min(end).saturating_sub(start);
            (!built.get()).then(|| format!("{}px", row_height * count))
        };
        let watch = move |element: web_sys::HtmlDivElement| {
            _ = observer.try_with_value(|observer| {
                observer.as_ref().map(|observer| observer.observe(&element))
            })
        };
        let node = NodeRef::<html::Div>::new();
        node.on_load(watch);
        view! { <div class="block" node_ref=node data-block=block style:height=height>{keyed_rows(own.into(), row.clone())}</div> }.into_any()
    })
}

fn observe(reach: impl Fn(usize) + 'static) -> Option<IntersectionObserver> {
    let notice = Closure::<dyn Fn(js_sys::Array)>::new(move |entries: js_sys::Array| {
        let near = entries
            .iter()
            .map(IntersectionObserverEntry::unchecked_from_js)
            .filter(IntersectionObserverEntry::is_intersecting);
        let blocks: Vec<usize> = near
            .filter_map(|entry| entry.target().get_attribute("data-block")?.parse().ok())
            .collect();
        blocks.into_iter().for_each(&reach);
    });
    let options = IntersectionObserverInit::new();
    options.set_root_margin("600px");
    IntersectionObserver::new_with_options(notice.into_js_value().unchecked_ref(), &options).ok()
}
