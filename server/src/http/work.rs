//! An annotator's routes.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use emend_domain::Trace;
use emend_domain::api::ErrorBody;
use emend_domain::api::work::{
    CorrectionState, Guidelines, Handout, Progress, Save, Saved, Skip, Version, WorkFilter,
    WorkList,
};
use emend_service::Service;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Auth, Json, LargeJson, Path, Query};
use super::{App, Result};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(next_trace))
        .routes(routes!(open_trace))
        .routes(routes!(read_trace))
        .routes(routes!(read_correction, save_correction))
        .routes(routes!(list_versions))
        .routes(routes!(skip_trace))
        .routes(routes!(read_progress))
        .routes(routes!(list_own_work))
        .routes(routes!(read_guidelines))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct TraceId {
    /// The trace's id, percent-encoded.
    id: String,
}

/// The caller's current or next trace.
///
/// The trace in their hands comes first, then work that was sent back, then a new trace.
#[utoipa::path(post, path = "/api/v1/queue/next", tag = "Work", responses(
    (status = 200, description = "The trace, leased to the caller", body = Handout),
    (status = 204, description = "None is left"),
))]
async fn next_trace(State(service): State<Service>, Auth(caller): Auth) -> Result<Response> {
    Ok(match service.next(&caller).await? {
        Some(handout) => Json(handout).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// Take a particular trace, with a lease if it has room.
#[utoipa::path(post, path = "/api/v1/traces/{id}/open", tag = "Work", params(TraceId), responses((status = 200, body = Handout)))]
async fn open_trace(
    State(service): State<Service>,
    Auth(caller): Auth,
    Path(trace): Path<TraceId>,
) -> Result<Json<Handout>> {
    Ok(Json(service.open_trace(&caller, &trace.id).await?))
}

/// One trace.
#[utoipa::path(get, path = "/api/v1/traces/{id}", tag = "Work", params(TraceId), responses((status = 200, body = Trace)))]
async fn read_trace(
    State(service): State<Service>,
    Auth(caller): Auth,
    Path(trace): Path<TraceId>,
) -> Result<Response> {
    let json = service.trace(&caller, &trace.id).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}

/// The caller's correction: their draft or, if there is none, what they submitted.
#[utoipa::path(get, path = "/api/v1/traces/{id}/correction", tag = "Work", params(TraceId), responses((status = 200, body = CorrectionState)))]
async fn read_correction(
    State(service): State<Service>,
    Auth(caller): Auth,
    Path(trace): Path<TraceId>,
) -> Result<Json<CorrectionState>> {
    Ok(Json(service.correction(&caller, &trace.id).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SaveQuery {
    /// Once the submission is accepted, take the next trace too.
    #[serde(default)]
    next: bool,
}

/// Replace the caller's correction, as a draft or as a submission.
///
/// A submission past the trace's annotators or the caller's quota is kept as a draft, and the reply says so.
#[utoipa::path(put, path = "/api/v1/traces/{id}/correction", tag = "Work", params(TraceId, SaveQuery), request_body = Save, responses(
    (status = 200, description = "Synced to disk", body = Saved),
    (status = 409, description = "`base_revision` is not the latest revision", body = ErrorBody),
    (status = 422, description = "The correction has faults", body = ErrorBody),
))]
async fn save_correction(
    State(service): State<Service>,
    Path(trace): Path<TraceId>,
    Query(query): Query<SaveQuery>,
    LargeJson { caller, body, turn: _turn }: LargeJson<Save>,
) -> Result<Json<Saved>> {
    Ok(Json(match query.next {
        true => service.save_and_go_on(&caller, &trace.id, body).await?,
        false => service.save(&caller, &trace.id, body).await?,
    }))
}

/// Every version that the caller has submitted, latest first.
#[utoipa::path(get, path = "/api/v1/traces/{id}/correction/versions", tag = "Work", params(TraceId), responses((status = 200, body = Vec<Version>)))]
async fn list_versions(
    State(service): State<Service>,
    Auth(caller): Auth,
    Path(trace): Path<TraceId>,
) -> Result<Json<Vec<Version>>> {
    Ok(Json(service.versions(&caller, &trace.id).await?))
}

/// Give a trace back without a verdict.
///
/// The queue does not offer it to the caller again. Skipping again replaces the note.
#[utoipa::path(post, path = "/api/v1/traces/{id}/skip", tag = "Work", params(TraceId), request_body = Skip, responses((status = 204, description = "Skipped")))]
async fn skip_trace(
    State(service): State<Service>,
    Auth(caller): Auth,
    Path(trace): Path<TraceId>,
    Json(skip): Json<Skip>,
) -> Result<StatusCode> {
    service.skip(&caller, &trace.id, &skip.note).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// How far the caller has come.
#[utoipa::path(get, path = "/api/v1/me/progress", tag = "Work", responses((status = 200, body = Progress)))]
async fn read_progress(
    State(service): State<Service>,
    Auth(caller): Auth,
) -> Result<Json<Progress>> {
    Ok(Json(service.progress(&caller).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WorkQuery {
    #[param(inline)]
    only: Option<WorkFilter>,
    /// The `next` of the page before.
    before: Option<i64>,
}

/// The caller's own work.
#[utoipa::path(get, path = "/api/v1/me/work", tag = "Work", params(WorkQuery), responses((status = 200, body = WorkList)))]
async fn list_own_work(
    State(service): State<Service>,
    Auth(caller): Auth,
    Query(query): Query<WorkQuery>,
) -> Result<Json<WorkList>> {
    Ok(Json(service.own_work(&caller, query.only, query.before).await?))
}

/// The project's guidelines.
#[utoipa::path(get, path = "/api/v1/guidelines", tag = "Work", responses((status = 200, body = Guidelines)))]
async fn read_guidelines(State(service): State<Service>, Auth(caller): Auth) -> Json<Guidelines> {
    Json(service.guidelines(&caller))
}
