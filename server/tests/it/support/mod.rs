//! The real binary on a project of its own, and a client for each role.

mod client;
mod project;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

pub use client::{Client, Reply};
pub use project::{PASSWORD, Project};
use serde_json::json;

/// `count` traces, `t1` and so on, each with `queyr` in the action of its first step.
pub fn traces(count: usize) -> String {
    let trace = |number| {
        let steps = json!([
            {"thought": "Look it up.", "action": "web_search(queyr='SF weather')"},
            {"thought": "Open it.", "action": "open_url(results[0])"},
        ]);
        let task = format!("Find the weather, take {number}.");
        json!({"id": format!("t{number}"), "task_description": task, "steps": steps, "final_answer": "It is sunny."})
    };
    (1..=count).map(|number| format!("{}\n", trace(number))).collect()
}

/// A running server. It is killed when dropped.
pub struct App {
    pub project: Project,
    /// Without a final slash.
    pub url: String,
    pub process: Child,
    pub stdout: BufReader<ChildStdout>,
    tokens: Mutex<HashMap<String, String>>,
}

impl App {
    /// See [`Project::new`].
    pub fn start(config: &str, traces: &str) -> App {
        App::serve(Project::new(config, traces), &[])
    }

    /// Runs `emend start -p 0 ARGS`.
    pub fn serve(project: Project, args: &[&str]) -> App {
        let command = project.command(&[&["start", "-p", "0"], args].concat());
        App::launch(project, command)
    }

    pub fn launch(project: Project, command: Command) -> App {
        let (process, stdout, url) = spawn(&project, command);
        App { project, url, process, stdout, tokens: Mutex::default() }
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Kills the server and starts it on a new port, so make clients anew.
    pub fn restart(&mut self) {
        self.kill();
        (self.process, self.stdout, self.url) =
            spawn(&self.project, self.project.command(&["start", "-p", "0"]));
    }

    /// What the server has written to standard error.
    pub fn log(&self) -> String {
        self.project.read(LOG)
    }

    pub fn nobody(&self) -> Client {
        Client::new(&self.url)
    }

    /// The user `admin`.
    pub fn admin(&self) -> Client {
        self.user("admin", "admin")
    }

    /// The user `reviewer`.
    pub fn reviewer(&self) -> Client {
        self.user("reviewer", "reviewer")
    }

    pub fn annotator(&self, name: &str) -> Client {
        self.user(name, "annotator")
    }

    /// A client with a token for `name`, whose account is made on first use, with [`PASSWORD`].
    pub fn user(&self, name: &str, role: &str) -> Client {
        let mut tokens = self.tokens.lock().unwrap();
        let token = tokens.entry(name.into()).or_insert_with(|| {
            self.project
                .feed(&["user", "add", name, "--role", role, "--password-stdin"], PASSWORD)
                .ok();
            self.project.run(&["token", name]).ok().trim().to_owned()
        });
        self.nobody().with_token(token)
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

#[cfg(unix)]
pub fn signal(name: &str, process: &Child) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

const LOG: &str = "server.log";

fn spawn(project: &Project, mut command: Command) -> (Child, BufReader<ChildStdout>, String) {
    let log = File::create(project.path(LOG)).unwrap();
    let mut process =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut stdout = BufReader::new(process.stdout.take().unwrap());
    let line =
        (&mut stdout).lines().map(Result::unwrap).find(|line| line.starts_with("Serving at "));
    let Some(url) = line.as_ref().and_then(|line| line.split(' ').nth(2)) else {
        panic!("the server stopped with {}:\n{}", process.wait().unwrap(), project.read(LOG));
    };
    (process, stdout, url.trim_end_matches('/').to_owned())
}
