//! An admin's page for invitations, roles, password resets and disabling.

use emend_domain::api::accounts::{Invitation, Link, NewLink, Role, User, UserChange};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::client::{self, Method, boot};
use crate::ui::{Actions, Secret, badge, humanize, local_time, secret_dialog, table};

#[derive(Clone, Copy, Default)]
struct People {
    actions: Actions,
    secret: RwSignal<Option<Secret>>,
}

pub fn page() -> AnyView {
    let people = People::default();
    let users = people.actions.list("/api/v1/users", move |users| {
        let rows = users.into_iter().map(|user| people.user(user)).collect();
        table(&["Name", "Role", "Status", "Submitted", "Joined", "Actions"], rows, "")
    });
    let links = people.actions.list("/api/v1/links", move |links| {
        let rows = links.into_iter().map(|link| people.link(link)).collect();
        table(&["Link", "For", "Expires", "Actions"], rows, "No link is waiting to be used.")
    });
    view! {
        <main class="page">
            <h1>"People"</h1>
            {people.actions.notice()}
            <section class="card stack"><h2>"Invite someone"</h2> {people.invitation_form()} {links}</section>
            <section class="card stack"><h2>"Accounts"</h2> {users}</section>
            {secret_dialog(people.secret)}
        </main>
    }
    .into_any()
}

impl People {
    fn invitation_form(self) -> AnyView {
        let (role, note) = (StoredValue::new(Role::Annotator), RwSignal::new(String::new()));
        let invite = move |event: SubmitEvent| {
            event.prevent_default();
            let invitation = Invitation { role: role.get_value(), note: note.get() };
            self.actions.run(async move {
                let link = client::send(Method::POST, "/api/v1/invitations", &invitation).await?;
                note.set(String::new());
                self.reveal(
                    "Invitation link",
                    format!("It makes one {} account", invitation.role),
                    link,
                );
                Ok("")
            });
        };
        view! {
            <form class="row" on:submit=invite>
                <label>"For " <input dir="auto" placeholder="A reminder, if you like" bind:value=note /></label>
                {role_choice("Role of the new account".into(), Role::Annotator, move |chosen| role.set_value(chosen))}
                <button class="primary">"Make invitation link"</button>
            </form>
        }
        .into_any()
    }

    fn reveal(self, title: &'static str, effect: String, link: NewLink) {
        let advice = format!("{effect}, and works until {}.", local_time(&link.expires_at));
        self.secret.set(Some(Secret { title, value: link.url, advice }));
    }

    fn link(self, link: Link) -> AnyView {
        let withdraw = self.actions.delete_button("Withdraw", format!("/api/v1/links/{}", link.id));
        let (kind, whom) = match link.user {
            Some(user) => ("Password reset".into(), user),
            None => (format!("Invitation as {}", link.role), link.note),
        };
        view! {
            <tr>
                <td>{kind}</td>
                <td><bdi>{whom}</bdi></td>
                <td>{local_time(&link.expires_at)}</td>
                <td>{withdraw}</td>
            </tr>
        }
        .into_any()
    }

    fn user(self, user: User) -> AnyView {
        let (name, disabled) = (StoredValue::new(user.name.clone()), user.disabled);
        let path =
            move |rest: &str| format!("/api/v1/users/{}{rest}", client::encode(&name.get_value()));
        let change = move |role, disabled| {
            let (path, own) = (path(""), name.get_value() == boot().me.name);
            self.actions.run(async move {
                client::send::<()>(Method::PATCH, &path, &UserChange { role, disabled }).await?;
                if own {
                    // This page is no longer theirs to see.
                    drop(window().location().set_href(&client::url("/")));
                }
                Ok("")
            });
        };
        let toggle = move |_| {
            let question = format!(
                "Disable {}? Their sessions and tokens end. Their work stays.",
                name.get_value()
            );
            if disabled || window().confirm_with_message(&question).unwrap_or_default() {
                change(None, Some(!disabled));
            }
        };
        let reset = move |_| {
            let (path, effect) =
                (path("/reset-link"), format!("It sets the password of {}", name.get_value()));
            self.actions.run(async move {
                self.reveal("Reset link", effect, client::send(Method::POST, &path, &()).await?);
                Ok("")
            });
        };
        let tone = match (disabled, user.has_password) {
            (true, _) => "bad",
            (false, true) => "good",
            (false, false) => "warn",
        };
        view! {
            <tr>
                <th scope="row"><bdi>{user.name.clone()}</bdi></th>
                <td>{role_choice(format!("Role of {}", user.name), user.role, move |role| change(Some(role), None))}</td>
                <td>{badge(tone, user.status())}</td>
                <td>{user.done.to_string()}</td>
                <td>{local_time(&user.created_at)}</td>
                <td>
                    <button disabled=disabled on:click=reset>"Reset password"</button> " "
                    <button on:click=toggle>{if disabled { "Enable" } else { "Disable" }}</button>
                </td>
            </tr>
        }
        .into_any()
    }
}

fn role_choice(label: String, current: Role, choose: impl Fn(Role) + 'static) -> AnyView {
    let option = |role: Role| view! { <option value=role.name() prop:selected=role == current>{humanize(role.name())}</option> };
    let changed =
        move |event| Role::named(&event_target_value(&event)).into_iter().for_each(&choose);
    view! { <select aria-label=label on:change=changed>{Role::ALL.map(option)}</select> }.into_any()
}
