//! The pages' scripts, styles and WASM.

#[cfg(feature = "embed")]
mod embedded;
#[cfg(not(feature = "embed"))]
mod on_disk;
#[cfg(not(feature = "embed"))]
mod sources;

use axum::Extension;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
#[cfg(feature = "embed")]
use embedded as store;
#[cfg(not(feature = "embed"))]
use on_disk as store;

use crate::http::Remote;

/// The route that [`serve`] answers.
pub const ROUTE: &str = "/assets/{version}/{name}";

/// Where this build's assets are, below `base`. The path changes whenever they do.
pub fn folder(base: &str) -> String {
    format!("{base}/assets/{}", store::VERSION)
}

struct Asset {
    bytes: Bytes,
    encoding: &'static str,
}

pub async fn serve(
    Path((version, name)): Path<(String, String)>,
    remote: Option<Extension<Remote>>,
    request: HeaderMap,
) -> Response {
    let accepted = request
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    // zstd unpacks sooner than brotli and is a little larger, which pays where nothing travels.
    let accepts = |encoding: &str| {
        (encoding != "zstd" || remote.is_none())
            && accepted.split(',').any(|offer| offer.trim() == encoding)
    };
    let Some(asset) = store::find(&name, accepts).filter(|_| version == store::VERSION) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let content_type = match name.rsplit('.').next() {
        Some("wasm") => "application/wasm",
        Some("css") => "text/css; charset=utf-8",
        Some("png") => "image/png",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_ENCODING, asset.encoding),
        (header::CACHE_CONTROL, store::CACHING),
        (header::VARY, "accept-encoding"),
    ];
    (headers, asset.bytes).into_response()
}
