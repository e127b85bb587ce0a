//! A person's own password, tokens and sessions.

use emend_domain::api::accounts::{
    Credential, CredentialKind, MIN_PASSWORD_CHARS, NewToken, PasswordChange, TokenRequest,
};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::client::{self, Method, boot};
use crate::ui::{Actions, Secret, badge, local_time, secret_dialog, table};

pub fn page() -> AnyView {
    let (actions, me) = (Actions::default(), &boot().me);
    view! {
        <main class="page">
            <h1>"Settings"</h1>
            <p class="muted">"Signed in as " <bdi>{me.name.clone()}</bdi> {format!(", with the {} role.", me.role)}</p>
            {actions.notice()}
            <section class="card stack"><h2>"Password"</h2> {password_form(actions)}</section>
            <section class="card stack">
                <h2>"Tokens"</h2>
                <p class="muted">"A token lets a script do what you can. See the " <a href=client::url("/api/docs")>"API reference"</a> "."</p>
                {token_form(actions)}
                {credentials(actions, CredentialKind::Token, &["Name", "Made", "Actions"])}
            </section>
            <section class="card stack">
                <h2>"Sessions"</h2>
                {credentials(actions, CredentialKind::Session, &["Browser", "Signed in", "Actions"])}
            </section>
        </main>
    }
    .into_any()
}

fn password_form(actions: Actions) -> AnyView {
    let (current, new) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let change = move |event: SubmitEvent| {
        event.prevent_default();
        let change = PasswordChange { current: current.get(), new: new.get() };
        actions.run(async move {
            client::send::<()>(Method::PUT, "/api/v1/me/password", &change).await?;
            current.set(String::new());
            new.set(String::new());
            Ok("Your password is changed, and your other sessions have ended.")
        });
    };
    view! {
        <form class="row" on:submit=change>
            <input hidden autocomplete="username" value=boot().me.name.clone() />
            <label>"Current password " <input type="password" autocomplete="current-password" required bind:value=current /></label>
            <label>"New password " <input type="password" autocomplete="new-password" required minlength=MIN_PASSWORD_CHARS bind:value=new /></label>
            <button>"Change password"</button>
        </form>
    }
    .into_any()
}

fn token_form(actions: Actions) -> AnyView {
    let (label, secret) = (RwSignal::new(String::new()), RwSignal::new(None));
    let make = move |event: SubmitEvent| {
        event.prevent_default();
        let request = TokenRequest { label: label.get() };
        actions.run(async move {
            let made: NewToken = client::send(Method::POST, "/api/v1/me/tokens", &request).await?;
            let advice =
                "Send it as “Authorization: Bearer TOKEN”. It works until you revoke it.".into();
            secret.set(Some(Secret { title: "New token", value: made.token, advice }));
            label.set(String::new());
            Ok("")
        });
    };
    view! {
        <form class="row" on:submit=make>
            <label>"Token name " <input dir="auto" required bind:value=label /></label>
            <button>"Make token"</button>
        </form>
        {secret_dialog(secret)}
    }
    .into_any()
}

fn credentials(
    actions: Actions,
    kind: CredentialKind,
    headings: &'static [&'static str],
) -> AnyView {
    let row = move |credential: Credential| {
        let path = format!("/api/v1/me/credentials/{}", credential.id);
        let action = match credential.current {
            true => badge("", "this session"),
            false => actions.delete_button("Revoke", path),
        };
        view! { <tr><td><bdi>{credential.label}</bdi></td><td>{local_time(&credential.created_at)}</td><td>{action}</td></tr> }.into_any()
    };
    actions.list("/api/v1/me/credentials", move |all: Vec<Credential>| {
        let rows = all.into_iter().filter(|credential| credential.kind == kind).map(row).collect();
        table(headings, rows, "You have none.")
    })
}
