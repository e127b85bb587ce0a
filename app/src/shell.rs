//! The HTML document around every page.

use leptos::prelude::*;

use crate::header::Header;
use crate::{Boot, Page};

const START: &str = include_str!("start.js");

/// JSON that comes with a page, for `client::take_data`.
#[derive(Clone)]
pub struct Data {
    name: &'static str,
    json: String,
}

impl Data {
    /// In JSON a `<` can only stand in a string, where an escape keeps it from ending the element.
    pub fn new(name: &'static str, json: &str) -> Data {
        Data { name, json: json.replace('<', "\\u003c") }
    }
}

/// A page whose body the browser builds. `options` is for the reload script of `./x watch`.
pub fn scripted(boot: Boot, mut data: Vec<Data>, options: LeptosOptions) -> AnyView {
    let assets = boot.assets.clone();
    let title = format!("{} · {}", boot.page.title(), boot.project.name);
    let module = if boot.page == Page::Editor { "editor" } else { "team" };
    data.push(Data::new("boot", &serde_json::to_string(&boot).unwrap_or_default()));
    let embed = |Data { name, json }| view! { <script type="application/json" data-name=name inner_html=json></script> };
    let head = view! {
        <link rel="preload" href=format!("{assets}/{module}.wasm") r#as="fetch" crossorigin="anonymous" />
        <link rel="modulepreload" href=format!("{assets}/{module}.js") />
        <script nonce=use_nonce() data-module=format!("{assets}/{module}") inner_html=START></script>
        {data.into_iter().map(embed).collect_view()}
        <AutoReload options />
    };
    document(&assets, title, head.into_any(), view! { <Header boot /> }.into_any())
}

/// A page of plain HTML, such as a form. It works at once, and the editor loads meanwhile.
pub fn plain(assets: &str, title: String, body: AnyView) -> AnyView {
    let head = view! { <link rel="prefetch" href=format!("{assets}/editor.wasm") crossorigin="anonymous" /> };
    document(assets, title, head.into_any(), body)
}

fn document(assets: &str, title: String, head: AnyView, body: AnyView) -> AnyView {
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{format!("{title} · emend")}</title>
                {head}
                <link rel="stylesheet" href=format!("{assets}/emend.css") />
                <link rel="icon" href=format!("{assets}/icon.png") />
            </head>
            <body>{body}</body>
        </html>
    }
    .into_any()
}
