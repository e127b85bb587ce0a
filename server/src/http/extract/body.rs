//! Bodies, and the limits on their size.

use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use emend_domain::limits::TRACE_BYTES;
use emend_service::{Caller, Error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedMutexGuard;

use super::{Auth, header_text, refusal};
use crate::http::{ApiError, App, Result};

const SMALL_BODY: usize = 256 * 1024;

/// A small JSON body, or any JSON reply. An empty body reads as `{}`.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        Ok(Json(parse(&read(request, SMALL_BODY).await?)?))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// The caller, and a JSON body that may be as large as a trace. Each person's large bodies are
/// read one at a time, which bounds their memory: keep `turn` until the reply is ready.
pub struct LargeJson<T> {
    pub caller: Caller,
    pub body: T,
    pub turn: Option<OwnedMutexGuard<()>>,
}

impl<T: DeserializeOwned + Send + 'static> FromRequest<App> for LargeJson<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let Auth(caller) = Auth::from_request_parts(&mut parts, app).await?;
        let request = Request::from_parts(parts, body);
        if declared_length(&request).is_some_and(|length| length <= SMALL_BODY) {
            let Json(body) = Json::from_request(request, app).await?;
            return Ok(LargeJson { caller, body, turn: None });
        }
        let turn = Some(app.uploads.wait(&caller).await);
        let bytes = read(request, TRACE_BYTES).await?;
        let body =
            tokio::task::spawn_blocking(move || parse(&bytes)).await.map_err(Error::from)??;
        Ok(LargeJson { caller, body, turn })
    }
}

/// Takes in a small body at once. If a reply left it unread, the connection would be closed under
/// a client that means to use it again.
pub async fn gathered(request: Request) -> Result<Request> {
    if !declared_length(&request).is_some_and(|length| (1..=SMALL_BODY).contains(&length)) {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    Ok(Request::from_parts(parts, read(Request::new(body), SMALL_BODY).await?.into()))
}

pub fn declared_length(request: &Request) -> Option<usize> {
    header_text(request.headers(), header::CONTENT_LENGTH.as_str())?.parse().ok()
}

async fn read(mut request: Request, limit: usize) -> Result<Bytes> {
    let too_large =
        || Error::TooLarge(format!("the body is larger than this route's limit of {limit} bytes"));
    if declared_length(&request).is_some_and(|length| length > limit) {
        return Err(too_large().into());
    }
    DefaultBodyLimit::max(limit).apply(&mut request);
    Bytes::from_request(request, &()).await.map_err(|fault| match fault.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large().into(),
        status => ApiError::new(status, fault.body_text()),
    })
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let parsed = axum::Json::from_bytes(if json.is_empty() { b"{}" } else { json });
    Ok(parsed.map_err(|fault| refusal(fault.status(), "the JSON body", &fault.body_text()))?.0)
}
