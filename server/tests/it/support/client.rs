use std::io::Write;
use std::net::TcpStream;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

/// Sends requests with fixed headers. It follows no redirect, and no status is an error to it.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    pub headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Client {
    pub fn new(url: &str) -> Client {
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        Client { agent: config.build().into(), url: url.into(), headers: Vec::new() }
    }

    pub fn with(&self, header: &str, value: &str) -> Client {
        let mut client = self.clone();
        client.headers.push((header.into(), value.into()));
        client
    }

    pub fn with_token(&self, token: &str) -> Client {
        self.with("authorization", &format!("Bearer {token}"))
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.json("POST", path, body)
    }

    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.json("PUT", path, body)
    }

    pub fn json(&self, method: &str, path: &str, body: Value) -> Reply {
        self.send(
            method,
            path,
            &[("content-type", "application/json")],
            body.to_string().as_bytes(),
        )
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, path, headers, body)
            .unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// Fails if the connection does, also in the middle of the reply.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let fixed = self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in fixed.chain(headers.iter().copied()) {
            request = request.header(name, value);
        }
        let (head, mut body) = match method {
            "GET" | "DELETE" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        }?
        .into_parts();
        let body = String::from_utf8_lossy(&body.with_config().read_to_vec()?).into_owned();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
    }

    /// Sends the head of a request such as `GET /healthz`, and none of its `length` bytes of body.
    pub fn begin(&self, request: &str, length: usize) -> TcpStream {
        let host = self.url.trim_start_matches("http://");
        let headers = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
        let head = format!(
            "{request} HTTP/1.1\r\nhost: {host}\r\ncontent-length: {length}\r\n{}\r\n",
            String::from_iter(headers)
        );
        let mut socket = TcpStream::connect(host).unwrap();
        socket.write_all(head.as_bytes()).unwrap();
        socket
    }

    /// Posts an HTML form.
    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let body = serde_urlencoded::to_string(fields).unwrap();
        self.send(
            "POST",
            path,
            &[("content-type", "application/x-www-form-urlencoded")],
            body.as_bytes(),
        )
    }

    /// A client with the session cookie that `reply` sets.
    #[track_caller]
    pub fn with_session(&self, reply: &Reply) -> Client {
        let (cookie, _) = reply.header("set-cookie").split_once(';').expect(&reply.body);
        self.with("cookie", cookie)
    }

    pub fn sign_in(&self, username: &str, password: &str) -> Reply {
        self.post("/api/v1/session", json!({"username": username, "password": password}))
    }

    /// The API path of a trace, followed by `rest`.
    pub fn trace_path(id: &str, rest: &str) -> String {
        format!("/api/v1/traces/{}{rest}", utf8_percent_encode(id, NON_ALPHANUMERIC))
    }

    /// The id that the queue gives.
    pub fn next(&self) -> Option<String> {
        self.post("/api/v1/queue/next", json!({})).ok()["id"].as_str().map(str::to_owned)
    }

    pub fn correction(&self, id: &str) -> Value {
        self.get(&Client::trace_path(id, "/correction")).ok()
    }

    /// Saves the fields of `save` on top of the latest revision.
    pub fn save(&self, id: &str, mut save: Value) -> Reply {
        save["base_revision"] = self.correction(id)["revision"].take();
        self.put(&Client::trace_path(id, "/correction"), save)
    }

    /// Submits `action` for the first step or, given none, the trace as it is.
    #[track_caller]
    pub fn submit(&self, id: &str, action: Option<&str>) -> Value {
        self.save(id, json!({"submit": true, "edits": edits(action)})).ok()
    }

    /// Saves `action` for the first step as a draft.
    #[track_caller]
    pub fn draft(&self, id: &str, action: &str) -> Value {
        self.save(id, json!({"edits": edits(Some(action))})).ok()
    }

    #[track_caller]
    pub fn skip(&self, id: &str, note: &str) {
        self.post(&Client::trace_path(id, "/skip"), json!({"note": note})).ok();
    }
}

fn edits(action: Option<&str>) -> Value {
    action.iter().map(|text| json!({"step_index": 0, "field": "action", "text": text})).collect()
}

impl Reply {
    /// The body; null if it is empty.
    #[track_caller]
    pub fn json(&self) -> Value {
        if self.body.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(&self.body).expect(&self.body)
        }
    }

    /// The JSON of a reply that must be a success.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.body);
        self.json()
    }

    /// The message of a reply that must be an error with `status`.
    #[track_caller]
    pub fn error(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.body);
        self.json()["message"].as_str().unwrap().to_owned()
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
