//! What handlers take from a request. Unlike axum's own extractors, these fail with JSON.

mod body;

use std::net::SocketAddr;

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use emend_service::{Caller, Error, Visitor};
use serde::de::DeserializeOwned;

pub use body::{Json, LargeJson, declared_length, gathered};

use super::{ApiError, App, Result};

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION.as_str())?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The holder of the request's bearer token or session cookie.
pub struct Auth(pub Caller);

impl FromRequestParts<App> for Auth {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Auth> {
        let signed_out = |cause: &str| Error::SignedOut(cause.into());
        let secret =
            bearer(&parts.headers).map(str::to_owned).or_else(|| app.site.session(&parts.headers));
        let secret =
            secret.ok_or_else(|| signed_out("sign in, or send `Authorization: Bearer TOKEN`"))?;
        let caller = app.service.authenticate(&secret).await?;
        // A tab that was left open must not save its text into the next person's account.
        if header_text(&parts.headers, "x-emend-account").is_some_and(|key| key != caller.me.key) {
            return Err(signed_out("someone else has signed in since this page was opened").into());
        }
        Ok(Auth(caller))
    }
}

/// Where the request comes from.
pub struct Visit(pub Visitor);

impl FromRequestParts<App> for Visit {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Visit> {
        let peer = ConnectInfo::<SocketAddr>::from_request_parts(parts, app).await;
        let peer = peer.map_err(Error::internal)?.ip();
        let browser = header_text(&parts.headers, "user-agent").unwrap_or_default().to_owned();
        Ok(Visit(Visitor { address: app.site.client_address(peer, &parts.headers), browser }))
    }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Path(path.map_err(|fault| ApiError::new(fault.status(), fault.body_text()))?.0))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        let refused =
            |fault: QueryRejection| refusal(fault.status(), "the query string", &fault.body_text());
        Ok(Query(query.map_err(refused)?.0))
    }
}

/// The parser's own words, without axum's about deserializing.
fn refusal(status: StatusCode, place: &str, text: &str) -> ApiError {
    let cause = text.split_once(": ").map_or(text, |(_, cause)| cause);
    ApiError::new(status, format!("in {place}: {cause}"))
}
