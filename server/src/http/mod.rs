//! The router: a file of routes for each subject. Every route is registered with its description,
//! so the OpenAPI document lists all that the server answers.

mod accounts;
mod dashboard;
mod error;
mod export;
mod extract;
mod forms;
mod guard;
mod import;
mod pages;
mod people;
mod reference;
mod review;
mod site;
mod work;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRef, OriginalUri};
use axum::http::{Method, StatusCode};
use axum::{Router, middleware};
use emend_service::{Service, Turns};
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use error::{ApiError, Result};
pub use forms::link_path;
pub use guard::Remote;
pub use site::Site;

/// An upload that sends nothing for this long is given up.
const STALLED: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct App {
    service: Service,
    site: Arc<Site>,
    uploads: Arc<Turns>,
}

impl FromRef<App> for Service {
    fn from_ref(app: &App) -> Service {
        app.service.clone()
    }
}

fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(health))
        .merge(work::routes())
        .merge(review::routes())
        .merge(dashboard::routes())
        .merge(export::routes())
        .merge(import::routes())
        .merge(accounts::routes())
        .merge(people::routes())
        .merge(reference::routes())
        .merge(pages::routes())
        .merge(forms::routes())
}

pub fn router(service: Service, site: Site) -> Router {
    let base = site.base.clone();
    let app = App { service, site: site.into(), uploads: Arc::default() };
    let router = Router::from(routes())
        .fallback(pages::not_found)
        .method_not_allowed_fallback(wrong_method)
        .layer((guard::compression(), middleware::from_fn_with_state(app.clone(), guard::around)))
        .layer(RequestBodyTimeoutLayer::new(STALLED))
        .with_state(app);
    match base.is_empty() {
        true => router,
        // A proxy may pass the sub-path on or take it off.
        false => Router::new().nest_service(&base, router.clone()).fallback_service(router),
    }
}

/// Whether the server is ready.
#[utoipa::path(get, path = "/healthz", tag = "Server", security(()), responses((status = 200, description = "Ready")))]
async fn health() -> &'static str {
    "ok\n"
}

async fn wrong_method(method: Method, OriginalUri(uri): OriginalUri) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
}
