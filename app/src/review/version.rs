//! One annotator's correction, and giving it a verdict.

use emend_domain::Trace;
use emend_domain::api::review::{NewReview, Review, Submitted, Verdict};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Queue;
use crate::client::{self, ApiError, Method, trace_path};
use crate::ui::{self, duration, verdict_badge};

#[derive(Clone)]
pub struct Version {
    annotator: String,
    revision: u64,
    review: RwSignal<Option<Review>>,
    comment: RwSignal<String>,
    failure: RwSignal<Option<ApiError>>,
    card: NodeRef<html::Section>,
    comment_box: NodeRef<html::Textarea>,
}

impl Version {
    pub fn new(submitted: &Submitted) -> Version {
        Version {
            annotator: submitted.annotator.clone(),
            revision: submitted.revision,
            review: RwSignal::new(submitted.review.clone()),
            comment: RwSignal::default(),
            failure: RwSignal::default(),
            card: NodeRef::new(),
            comment_box: NodeRef::new(),
        }
    }
}

/// The versions of one trace, of which the keys apply to one.
#[derive(Clone, Copy)]
pub struct Bench {
    trace_id: StoredValue<String>,
    versions: StoredValue<Vec<Version>>,
    selected: RwSignal<usize>,
    /// A verdict is on its way, or the next trace is.
    busy: StoredValue<bool>,
    reload: Trigger,
    queue: Option<Queue>,
}

impl Bench {
    pub fn new(
        trace_id: String,
        versions: Vec<Version>,
        reload: Trigger,
        queue: Option<Queue>,
    ) -> Bench {
        Bench {
            trace_id: StoredValue::new(trace_id),
            selected: RwSignal::new(next_unreviewed(&versions, 0).unwrap_or(0)),
            versions: StoredValue::new(versions),
            busy: StoredValue::new(false),
            reload,
            queue,
        }
    }

    pub fn selected(self) -> usize {
        self.selected.get_untracked()
    }

    fn version(self, at: usize) -> Option<Version> {
        self.versions.try_read_value()?.get(at).cloned()
    }

    /// Focusing the card selects it, scrolls to it and names it to a screen reader.
    pub fn select(self, at: usize) {
        if let Some(card) = self.version(at).and_then(|version| version.card.get_untracked()) {
            self.selected.set(at);
            let _ = card.focus();
        }
    }

    /// Sending back without a comment asks for one first.
    pub fn judge(self, at: usize, verdict: Verdict) {
        let Some(version) = self.version(at).filter(|_| !self.busy.get_value()) else { return };
        let comment = version.comment.get_untracked();
        if verdict == Verdict::Returned && comment.trim().is_empty() {
            version.comment_box.get_untracked().map(|comment_box| comment_box.focus());
            return;
        }
        let path = trace_path(&self.trace_id.read_value(), "/reviews");
        let new = NewReview {
            annotator: version.annotator,
            revision: version.revision,
            verdict,
            comment,
        };
        self.busy.set_value(true);
        spawn_local(async move {
            let answer = client::send::<Review>(Method::POST, &path, &new).await;
            let Some(versions) = self.versions.try_get_value() else { return };
            self.busy.set_value(false);
            version.failure.set(answer.as_ref().err().cloned());
            let Ok(review) = answer else { return };
            version.review.set(Some(review));
            version.comment.set(String::new());
            let next = next_unreviewed(&versions, at);
            self.select(next.unwrap_or(at));
            if let (None, Some(queue)) = (next, self.queue) {
                self.busy.set_value(true);
                queue.next();
            }
        });
    }

    pub fn card(self, at: usize, trace: &Trace, submitted: &Submitted) -> AnyView {
        let Some(Version { annotator, review, comment, failure, card, comment_box, .. }) =
            self.version(at)
        else {
            return ().into_any();
        };
        let mut when = ui::local_time(&submitted.submitted_at);
        if submitted.seconds > 0 {
            when += &format!(" · {}", duration(submitted.seconds));
        }
        let button = move |verdict, label: &'static str, key: &'static str| {
            let given = move || {
                review.read().as_ref().is_some_and(|review| review.verdict == verdict).to_string()
            };
            view! { <button aria-pressed=given on:click=move |_| self.judge(at, verdict)>{label} <kbd>{key}</kbd></button> }
        };
        let in_comment = move |event: web_sys::KeyboardEvent| match &*event.key() {
            _ if event.is_composing() => {}
            "Enter" if event.ctrl_key() || event.meta_key() => self.judge(at, Verdict::Returned),
            "Escape" => self.select(at),
            _ => {}
        };
        let earlier = submitted.earlier_review.clone();
        let last_word = move || match review.get() {
            Some(review) => Some(said("", review)),
            None => earlier.clone().map(|review| said("An earlier version: ", review)),
        };
        let (label, comment_label) =
            (format!("Version by {annotator}"), format!("Comment for {annotator}"));
        view! {
            <section class="card review-version" node_ref=card tabindex="-1" aria-label=label
                aria-current=move || (self.selected.get() == at).then_some("true")
                on:focusin=move |_| { self.selected.try_set(at); }>
                <header class="row"><h2><bdi>{annotator}</bdi></h2> <span class="label push">{when}</span></header>
                {ui::changes(trace, &submitted.correction)}
                <footer class="stack">
                    {last_word}
                    {move || failure.get().map(|error| self.failed(error))}
                    <textarea node_ref=comment_box rows="1" dir="auto" aria-label=comment_label
                        placeholder="Comment (Ctrl+Enter sends back)" bind:value=comment on:keydown=in_comment></textarea>
                    <div class="row">
                        {button(Verdict::Approved, "Approve", "A")} {button(Verdict::Rejected, "Reject", "R")}
                        {button(Verdict::Returned, "Send back", "S")}
                    </div>
                </footer>
            </section>
        }
        .into_any()
    }

    fn failed(self, error: ApiError) -> AnyView {
        let cause = match error.status {
            409 => view! {
                "This was submitted again while you read it. "
                <button on:click=move |_| self.reload.notify()>"Show the new version"</button>
            }
            .into_any(),
            _ => format!("No verdict was saved. {error}").into_any(),
        };
        view! { <p class="notice bad" role="alert">{cause}</p> }.into_any()
    }
}

/// From `start`, going round.
fn next_unreviewed(versions: &[Version], start: usize) -> Option<usize> {
    (start..versions.len())
        .chain(0..start)
        .find(|at| versions[*at].review.read_untracked().is_none())
}

fn said(opening: &'static str, Review { verdict, reviewer, comment }: Review) -> AnyView {
    view! {
        <div>
            <p class="label">{opening} {verdict_badge(verdict)} " by " <bdi>{reviewer}</bdi></p>
            <p class="text" dir="auto">{comment}</p>
        </div>
    }
    .into_any()
}
