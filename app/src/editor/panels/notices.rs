//! What the annotator has to know before going on.

use emend_domain::api::accounts::{Me, SignIn};
use emend_domain::api::review::Verdict;
use emend_domain::api::work::Skip;
use emend_domain::correction::Draft;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::{self, Method, boot, trace_path};
use crate::editor::navigation::Navigator;
use crate::editor::state::{Dialog, Editor, Status};
use crate::editor::widgets::{button, group, live, nothing, span};

pub fn notices(editor: Editor) -> AnyView {
    let status = Memo::new(move |_| {
        Some(editor.status.get()).filter(|status| {
            matches!(status, Status::Failed(_) | Status::SignedOut | Status::Conflict(_))
        })
    });
    let saving = live(move || match status.get() {
        Some(Status::Failed(cause)) => span(
            "notice bad",
            format!(
                "{cause} Your text is kept in this browser, and is saved as soon as it can be."
            ),
        ),
        Some(Status::SignedOut) => sign_in_again(editor),
        Some(_) => {
            editor.dialog.set(Some(Dialog::Conflict));
            group(
                "notice bad row",
                vec![
                    span("grow", "This trace was changed in another tab."),
                    button("Compare the versions")
                        .on(move || editor.dialog.set(Some(Dialog::Conflict))),
                ],
            )
        }
        None => nothing(),
    });
    let error =
        live(move || editor.error.get().map_or_else(nothing, |error| span("notice bad", error)));
    let review = editor.saver().review.clone().map(|review| {
        let (class, what) = match review.verdict {
            Verdict::Approved => ("notice good text", "approved this"),
            Verdict::Rejected => ("notice bad text", "rejected this"),
            Verdict::Returned => ("notice text", "sent this back"),
        };
        span(
            class,
            format!(
                "{} {what}{} {}",
                review.reviewer,
                if review.comment.is_empty() { "." } else { ":" },
                review.comment
            ),
        )
    });
    view! { <div class="alerts" role="alert">{saving} {error} {outdated(editor)}</div> {review} {skip_note(editor.navigator)} }.into_any()
}

/// Work from before the config changed may hold what the editor no longer shows, or can save.
fn outdated(editor: Editor) -> AnyView {
    live(move || {
        editor.epoch.track();
        let (trace, project) = (editor.trace(), &boot().project);
        let Some(fault) = editor
            .peek(Draft::correction)
            .check_draft(&trace, project)
            .err()
            .and_then(|mut faults| faults.pop())
        else {
            return nothing();
        };
        let words = format!(
            "The project has changed, and part of this correction can no longer be saved ({fault})."
        );
        let leave_out =
            move || editor.replace(editor.peek(Draft::correction).allowed(&trace, project));
        group("notice row", vec![span("grow", words), button("Leave that part out").on(leave_out)])
    })
}

/// A form of one field. `send` gives the message to show, if any.
fn ask(
    label: String,
    kind: &'static str,
    action: &'static str,
    send: Box<dyn Fn(String, RwSignal<String>)>,
) -> AnyView {
    let (field, message) = (NodeRef::<html::Input>::new(), RwSignal::new(String::new()));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        send(field.get_untracked().map(|field| field.value()).unwrap_or_default(), message);
    };
    view! {
        <form class="row grow" on:submit=submit>
            <input class="grow" node_ref=field type=kind aria-label=label.clone() placeholder=label required />
            <button>{action}</button>
            <span>{message}</span>
        </form>
    }
    .into_any()
}

fn sign_in_again(editor: Editor) -> AnyView {
    let send = move |password, message: RwSignal<String>| {
        let saver = editor.saver();
        spawn_local(async move {
            match client::send::<Me>(
                Method::POST,
                "/api/v1/session",
                &SignIn { username: boot().me.name.clone(), password },
            )
            .await
            {
                Ok(_) => saver.resume(),
                Err(error) => _ = message.try_set(error.to_string()),
            }
        });
    };
    let words =
        format!("The sign-in of {} has ended. Your text is kept in this browser.", boot().me.name);
    group(
        "notice bad row",
        vec![span("", words), ask("Password".into(), "password", "Sign in", Box::new(send))],
    )
}

/// Skipping takes one press; saying why is offered afterwards.
pub fn skip_note(navigator: Navigator) -> AnyView {
    live(move || {
        let Some(id) = navigator.skipped.get() else { return nothing() };
        let path = trace_path(&id, "/skip");
        let send = move |note, message: RwSignal<String>| {
            let path = path.clone();
            spawn_local(async move {
                match client::send::<serde::de::IgnoredAny>(Method::POST, &path, &Skip { note })
                    .await
                {
                    Ok(_) => navigator.skipped.set(None),
                    Err(error) => _ = message.try_set(error.to_string()),
                }
            });
        };
        group(
            "card row",
            vec![
                span("muted", format!("You skipped {id}.")),
                ask("Note for the admin".into(), "text", "Add note", Box::new(send)),
            ],
        )
    })
}
