//! What happens around every request: the Origin check, common headers, the log and compression.

use std::net::SocketAddr;
use std::time::Instant;

use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{Extensions, HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use emend_service::Error;
use tower_http::CompressionLevel;
use tower_http::compression::predicate::SizeAbove;
use tower_http::compression::{CompressionLayer, Predicate};

use super::extract::{bearer, gathered};
use super::{ApiError, App};

/// Marks the request of a client on another machine, and the reply to it.
#[derive(Clone)]
pub struct Remote;

pub async fn around(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (started, method, headers) = (Instant::now(), request.method().clone(), request.headers());
    // The route's pattern is logged: the path may hold a link's secret, and the query a search.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let remote = !app.site.client_address(peer.ip(), headers).is_loopback();
    let forged =
        !method.is_safe() && bearer(headers).is_none() && app.site.is_cross_origin(headers);

    if remote {
        request.extensions_mut().insert(Remote);
    }
    let mut response = match gathered(request).await {
        Err(error) => error.into_response(),
        Ok(request) if !forged => next.run(request).await,
        Ok(_) => {
            let cause = "this request came from another site; behind a proxy, set `public_url`";
            ApiError::from(Error::Forbidden(cause.into())).into_response()
        }
    };

    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    if remote {
        response.extensions_mut().insert(Remote);
    }
    tracing::debug!(
        %method,
        route = route.as_ref().map(MatchedPath::as_str),
        status = response.status().as_u16(),
        microseconds = started.elapsed().as_micros() as u64,
        "request"
    );
    response
}

/// Compressing costs more time than it saves on a small reply, or on one to this machine.
pub fn compression() -> CompressionLayer<impl Predicate + Send + Sync + 'static> {
    let remote =
        |_, _, _: &HeaderMap, extensions: &Extensions| extensions.get::<Remote>().is_some();
    CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(SizeAbove::new(4096).and(remote))
}
