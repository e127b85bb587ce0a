use emend_domain::api::review::Verdict;
use leptos::prelude::*;

/// `tone` is `good`, `warn`, `bad`, `plain` or empty.
pub fn badge(tone: &str, text: &str) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text.to_owned()}</span> }.into_any()
}

pub fn verdict_badge(verdict: Verdict) -> AnyView {
    match verdict {
        Verdict::Approved => badge("good", "approved"),
        Verdict::Rejected => badge("bad", "rejected"),
        Verdict::Returned => badge("warn", "sent back"),
    }
}
