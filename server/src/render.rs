//! Turns a view into a response, under the pages' content security policy.

use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use emend_app::{Boot, shell};
use leptos::prelude::*;
use leptos_axum::ResponseOptions;

use crate::assets;

/// A page whose body the browser builds. `boot.assets` is [`assets::folder`].
pub async fn scripted(request: Request, boot: Boot, data: Vec<shell::Data>) -> Response {
    let options = LeptosOptions::builder().output_name("emend").build();
    respond(request, move || shell::scripted(boot.clone(), data.clone(), options.clone())).await
}

/// A page of plain HTML. The caller sets the status, if it is not 200.
pub async fn plain(
    request: Request,
    base: &str,
    title: &str,
    body: impl Fn() -> AnyView + Clone + Send + Sync + 'static,
) -> Response {
    let (assets, title) = (assets::folder(base), title.to_owned());
    respond(request, move || shell::plain(&assets, title.clone(), body())).await
}

async fn respond(
    request: Request,
    document: impl Fn() -> AnyView + Clone + Send + Sync + 'static,
) -> Response {
    // Fails only when it is set already.
    let _ = any_spawner::Executor::init_tokio();
    let view = move || {
        set_headers();
        document()
    };
    leptos_axum::render_app_async_with_context(|| (), view)(request).await
}

fn set_headers() {
    let (Some(response), Some(nonce)) = (use_context::<ResponseOptions>(), use_nonce()) else {
        return;
    };
    let reload_socket = if cfg!(feature = "embed") { "" } else { " ws:" };
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'{reload_socket}; worker-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    if let Ok(policy) = HeaderValue::from_str(&policy) {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    // A page names its user, so neither a proxy nor the Back button may show it to the next one.
    response.insert_header(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
}
