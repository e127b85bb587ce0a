//! The bar above every page of a signed-in person.

use leptos::prelude::*;

use crate::{Boot, Page};

#[component]
pub fn Header(boot: Boot) -> impl IntoView {
    let Boot { page: current, base, me, project, .. } = boot;
    let link = |page: Page| {
        view! {
            <a href=format!("{base}{}", page.path()) aria-current=(page == current).then_some("page")>
                {page.title()}
            </a>
        }
    };
    let links =
        Page::ALL.into_iter().filter(|page| page.role() <= me.role).map(link).collect_view();
    view! {
        <header class="top">
            <a class="brand" href=format!("{base}/")>"emend"</a>
            <bdi class="project">{project.name}</bdi>
            <nav aria-label="Pages">{links}</nav>
            <form method="post" action=format!("{base}/sign-out")>
                <bdi class="who">{me.name}</bdi>
                <button class="link">"Sign out"</button>
            </form>
        </header>
    }
}
