//! The one place that gives an error its status.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use emend_domain::api::ErrorBody;
use emend_service::Error;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct ApiError {
    pub status: StatusCode,
    pub body: ErrorBody,
    retry_after: Option<u64>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> ApiError {
        let body = ErrorBody { message: message.into(), ..ErrorBody::default() };
        ApiError { status, body, retry_after: None }
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> ApiError {
        let status = match error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::Faults { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            Error::SignedOut(_) => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Error::Throttled { .. } => StatusCode::TOO_MANY_REQUESTS,
            Error::Storage(_) | Error::Locked => StatusCode::INSUFFICIENT_STORAGE,
            Error::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        if status.is_server_error() {
            tracing::error!(%error, "a request failed");
        }
        let mut reply = ApiError::new(status, error.to_string());
        match error {
            Error::Faults { faults, schema_mismatch } => {
                (reply.body.faults, reply.body.schema_mismatch) = (faults, schema_mismatch);
            }
            Error::Throttled { seconds } => reply.retry_after = Some(seconds),
            Error::Internal(_) => {
                reply.body.message = "the server failed; its log has the cause".into()
            }
            _ => {}
        }
        reply
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, axum::Json(self.body)).into_response();
        if let Some(seconds) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
