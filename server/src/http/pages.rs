//! The pages of a signed-in person, and their assets.

use std::collections::HashMap;

use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use emend_app::account::{self, Screen};
use emend_app::shell::Data;
use emend_app::{Boot, Page};
use emend_service::Caller;
use utoipa::PartialSchema;
use utoipa::openapi::path::{HttpMethod, OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::SecurityRequirement;
use utoipa::openapi::{PathItem, PathsBuilder, Required};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::extract::{Auth, header_text};
use super::{ApiError, App, Result, forms};
use crate::{assets, render};

/// A larger trace reaches the editor sooner through the API than through the HTML parser.
const EMBEDDED_BYTES: u32 = 256 << 10;

pub fn routes() -> OpenApiRouter<App> {
    let mut files = operation("A script, a stylesheet or WASM.".into())
        .security(SecurityRequirement::default());
    for name in ["version", "name"] {
        let parameter = ParameterBuilder::new()
            .name(name)
            .parameter_in(ParameterIn::Path)
            .required(Required::True);
        files = files.parameter(parameter.schema(Some(String::schema())));
    }
    let router = OpenApiRouter::new().routes(described(assets::ROUTE, files, get(assets::serve)));
    Page::ALL.into_iter().fold(router, |router, page| {
        let summary = format!("The {} page, for the {} role and above.", page.title(), page.role());
        let handler = get(move |app, auth, request| show(page, app, auth, request));
        router.routes(described(page.path(), operation(summary), handler))
    })
}

fn operation(summary: String) -> OperationBuilder {
    OperationBuilder::new().tag("Pages").summary(Some(summary))
}

/// What `routes!` gives, for a path that is not a literal.
fn described(
    path: &str,
    operation: OperationBuilder,
    handler: MethodRouter<App>,
) -> UtoipaMethodRouter<App> {
    (
        Vec::new(),
        PathsBuilder::new().path(path, PathItem::new(HttpMethod::Get, operation)).build(),
        handler,
    )
}

async fn show(
    page: Page,
    State(app): State<App>,
    auth: Result<Auth>,
    request: Request,
) -> Response {
    let caller = match auth {
        Ok(Auth(caller)) => caller,
        Err(error) if error.status == StatusCode::UNAUTHORIZED => {
            let next = request.uri().path_and_query().map(ToString::to_string).unwrap_or_default();
            // The front door is open to all; it is the sign-in form.
            let status = if page == Page::Editor { StatusCode::OK } else { error.status };
            let form = forms::sign_in_screen(&app, next, String::new(), None);
            return (status, screen(&app, form).await).into_response();
        }
        Err(error) => return problem(&app, error).await,
    };
    if let Err(error) = caller.require(page.role()) {
        return problem(&app, error.into()).await;
    }
    let data = match page {
        Page::Editor if is_visit(&app, &request) => {
            opening(&app, &caller, request.uri()).await.unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let (base, config) = (app.site.base.clone(), app.service.config());
    let boot = Boot {
        page,
        assets: assets::folder(&base),
        base,
        me: caller.me,
        project: config.project.clone(),
        has_guidelines: config.guidelines.is_some(),
    };
    render::scripted(request, boot, data).await
}

/// Whether a person is opening the page. Nothing else may take a trace for them: not a script, a
/// prefetch or another site.
fn is_visit(app: &App, request: &Request) -> bool {
    let headers = request.headers();
    request.method() == Method::GET
        && wants_page(headers)
        && !headers.contains_key("sec-purpose")
        && !app.site.is_cross_origin(headers)
}

fn wants_page(headers: &HeaderMap) -> bool {
    header_text(headers, "accept").is_some_and(|kinds| kinds.contains("text/html"))
}

/// The editor's first trace. Without it the editor asks the API, and shows what went wrong.
async fn opening(app: &App, caller: &Caller, address: &Uri) -> Option<Vec<Data>> {
    let Query(query) = Query::<HashMap<String, String>>::try_from_uri(address).ok()?;
    let id = query.get("trace").map(String::as_str);
    let (handout, trace) = app.service.opening(caller, id, EMBEDDED_BYTES).await.ok()??;
    let mut data = vec![Data::new("handout", &serde_json::to_string(&handout).ok()?)];
    data.extend(trace.map(|trace| Data::new("trace", &trace)));
    Some(data)
}

pub async fn not_found(State(app): State<App>, request: Request) -> Response {
    let path = request.uri().path();
    let error = ApiError::new(StatusCode::NOT_FOUND, format!("there is nothing at {path}"));
    match wants_page(request.headers()) {
        true => problem(&app, error).await,
        false => error.into_response(),
    }
}

pub async fn problem(app: &App, error: ApiError) -> Response {
    (error.status, screen(app, Screen::Problem(error.body.message)).await).into_response()
}

pub async fn screen(app: &App, screen: Screen) -> Response {
    let (base, project) = (app.site.base.clone(), app.service.config().project.name.clone());
    let title = screen.title();
    render::plain(Request::default(), &app.site.base, title, move || {
        account::view(&base, project.clone(), screen.clone())
    })
    .await
}
