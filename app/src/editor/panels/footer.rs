use leptos::prelude::*;

use crate::editor::state::{Dialog, Editor, Status};
use crate::editor::widgets::button;

pub fn footer(editor: Editor) -> AnyView {
    let held = move || editor.busy.get() || editor.is_fresh();
    let status = Memo::new(move |_| match &*editor.status.read() {
        Status::Untouched => ("", ""),
        Status::Saving => ("muted", "Saving…"),
        Status::Saved => ("good", "✓ Draft saved"),
        Status::Submitted => ("good", "✓ Submitted"),
        Status::Failed(_) | Status::SignedOut | Status::Conflict(_) => ("bad", "Not saved"),
    });
    let verdict = Memo::new(move |_| match &*editor.summary.read() {
        summary if summary.is_edited => "Submit correction",
        summary if summary.finds_fault => "Submit",
        _ => "Looks right",
    });
    let (done, total) = (move || editor.progress.read().done, move || editor.progress.read().total);
    view! {
        <footer class="footer">
            {button("← Previous").tooltip("[").disabled(move || editor.busy.get() || editor.previous.read().is_none()).on(move || editor.go_back())}
            {button(if editor.saver().was_submitted.get() { "Next →" } else { "Skip" }).tooltip("]").disabled(held).on(move || editor.skip())}
            <progress aria-label="Progress" value=done max=move || total().max(1)></progress>
            <span class="muted">{move || format!("{} of {} done", done(), total())}</span>
            <span role="status" class=move || format!("push {}", status.get().0)>{move || status.get().1}</span>
            {button("?").name("Keyboard shortcuts".into()).on(move || editor.dialog.set(Some(Dialog::Help)))}
            <button class="primary" disabled=held on:click=move |_| editor.submit(false)>
                {verdict} <kbd aria-hidden="true">"Ctrl Enter"</kbd>
            </button>
        </footer>
    }
    .into_any()
}
