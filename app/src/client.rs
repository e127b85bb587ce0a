//! The browser's side of the HTTP API. Paths start with `/` and leave out the base path.

use std::sync::OnceLock;

use emend_domain::api::ErrorBody;
pub use gloo_net::http::Method;
use gloo_net::http::{Request, RequestBuilder};
use leptos::prelude::{document, window};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use crate::Boot;

pub fn boot() -> &'static Boot {
    static BOOT: OnceLock<Boot> = OnceLock::new();
    BOOT.get_or_init(|| take_data("boot").expect("the server puts it in every page"))
}

/// What the server sent with the page under `name`. It can be taken once.
pub fn take_data<T: DeserializeOwned>(name: &str) -> Option<T> {
    let element = document().query_selector(&format!("script[data-name={name}]")).ok()??;
    element.remove();
    serde_json::from_str(&element.text_content()?).ok()
}

/// For links.
pub fn url(path: &str) -> String {
    format!("{}{path}", boot().base)
}

/// For a path segment or a query value.
pub fn encode(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// The API path of a trace, followed by `rest`.
pub fn trace_path(id: &str, rest: &str) -> String {
    format!("/api/v1/traces/{}{rest}", encode(id))
}

/// A value from the page's own query string.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// Shows `path` in the address bar without loading it; as a new history entry if `push`.
pub fn show_address(path: &str, push: bool) {
    if let Ok(history) = window().history() {
        let set = if push {
            web_sys::History::push_state_with_url
        } else {
            web_sys::History::replace_state_with_url
        };
        let _ = set(&history, &JsValue::NULL, "", Some(&url(path)));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ApiError {
    /// 0 if the server was not reached.
    pub status: u16,
    pub body: ErrorBody,
}

impl ApiError {
    fn new(status: u16, message: impl Into<String>) -> ApiError {
        ApiError { status, body: ErrorBody { message: message.into(), ..ErrorBody::default() } }
    }
}

impl std::fmt::Display for ApiError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.body.message)
    }
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, ApiError> {
    read(&get_bytes(path).await?)
}

pub async fn get_bytes(path: &str) -> Result<Vec<u8>, ApiError> {
    fetch(Method::GET, path, None).await
}

/// Sends JSON; `&()` sends no body. An empty reply reads as `()` or `None`.
pub async fn send<T: DeserializeOwned>(
    method: Method,
    path: &str,
    body: &impl Serialize,
) -> Result<T, ApiError> {
    let json = serde_json::to_string(body).ok().filter(|json| json != "null");
    read(&fetch(method, path, json.map(|json| (json.into(), "application/json"))).await?)
}

/// Posts a file as the body.
pub async fn upload<T: DeserializeOwned>(path: &str, file: &web_sys::File) -> Result<T, ApiError> {
    read(&fetch(Method::POST, path, Some((file.into(), "application/octet-stream"))).await?)
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ApiError> {
    let text = std::str::from_utf8(bytes).ok().filter(|text| !text.is_empty()).unwrap_or("null");
    serde_json::from_str(text)
        .map_err(|error| ApiError::new(0, format!("The server's reply could not be read: {error}")))
}

async fn fetch(
    method: Method,
    path: &str,
    body: Option<(JsValue, &str)>,
) -> Result<Vec<u8>, ApiError> {
    let unreachable = |_| ApiError::new(0, "The server cannot be reached.");
    let builder = RequestBuilder::new(&url(path)).method(method);
    // If someone else has signed in meanwhile, this tab's text must not land in their account.
    let builder = builder.header("x-emend-account", &boot().me.key);
    let request: Result<Request, _> = match body {
        Some((body, kind)) => builder.header("content-type", kind).body(body),
        None => builder.build(),
    };
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    let (status, bytes) = (response.status(), response.binary().await.map_err(unreachable)?);
    match response.ok() {
        true => Ok(bytes),
        // A proxy's error page is not JSON.
        false => Err(read(&bytes).map_or_else(
            |_| ApiError::new(status, format!("The server answered with status {status}.")),
            |body| ApiError { status, body },
        )),
    }
}
