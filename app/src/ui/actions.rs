use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

use super::loaded;
use crate::client::{self, ApiError, Method};

/// Requests that change something, one at a time, with a place to say how the last one went.
#[derive(Clone, Copy, Default)]
pub struct Actions {
    busy: StoredValue<bool>,
    outcome: RwSignal<Option<Result<&'static str, ApiError>>>,
    finished: Trigger,
}

impl Actions {
    /// `request` gives the sentence to show on success, which may be empty.
    pub fn run(self, request: impl Future<Output = Result<&'static str, ApiError>> + 'static) {
        if self.busy.get_value() {
            return;
        }
        self.busy.set_value(true);
        spawn_local(async move {
            self.outcome.set(Some(request.await));
            self.busy.set_value(false);
            self.finished.notify();
        });
    }

    /// Shows the list at `path`, and loads it again after each request.
    pub fn list<T: DeserializeOwned + 'static>(
        self,
        path: &'static str,
        show: impl Fn(Vec<T>) -> AnyView + 'static,
    ) -> AnyView {
        let fetch = move || {
            self.finished.track();
            client::get(path)
        };
        loaded(fetch, show)
    }

    pub fn delete_button(self, label: &'static str, path: String) -> AnyView {
        let delete = move |_| {
            let path = path.clone();
            self.run(async move { client::send(Method::DELETE, &path, &()).await.map(|()| "") });
        };
        view! { <button on:click=delete>{label}</button> }.into_any()
    }

    pub fn notice(self) -> AnyView {
        (move || match self.outcome.get() {
            None | Some(Ok("")) => ().into_any(),
            Some(Ok(done)) => view! { <p class="notice good outcome" role="status">{done}</p> }.into_any(),
            Some(Err(error)) => {
                view! { <p class="notice bad sentence outcome" role="alert">{error.to_string()}</p> }
                    .into_any()
            }
        })
        .into_any()
    }
}
