use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sqlx::sqlite::{SqliteConnectOptions, SqliteRow};
use sqlx::{ConnectOptions, Row};
use tempfile::TempDir;

pub const PASSWORD: &str = "correct horse battery";

const CONFIG: &str = "\
annotation_task_name: Weather agent
data_files: [traces.jsonl]
output_annotation_dir: annotation_output
annotation_schemes:
  - annotation_type: trajectory_edit
    name: corrected_trajectory
    editable_fields: [thought, action]
    edit_final_answer: true
";

/// The one that cargo has built, unless `EMEND_BIN` gives the full path of another.
fn binary() -> String {
    std::env::var("EMEND_BIN").unwrap_or_else(|_| env!("CARGO_BIN_EXE_emend").into())
}

/// A temporary folder, in which commands run.
pub struct Project(TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.success, "{self:?}");
        self.stdout
    }

    /// Standard error, of a command that must have failed.
    #[track_caller]
    pub fn failed(self) -> String {
        assert!(!self.success, "{self:?}");
        self.stderr
    }
}

impl Project {
    pub fn empty() -> Project {
        Project::inside(&std::env::temp_dir())
    }

    /// An empty one.
    pub fn inside(folder: &Path) -> Project {
        Project(TempDir::new_in(folder).unwrap())
    }

    /// `traces` is the text of `traces.jsonl`. `config` is YAML that goes after [`CONFIG`]: options
    /// of the edit scheme if indented by four spaces, more schemes if by two, or top-level keys.
    pub fn new(config: &str, traces: &str) -> Project {
        let project = Project::empty();
        project.configure(config);
        project.write("traces.jsonl", traces);
        project
    }

    pub fn configure(&self, config: &str) {
        self.write("config.yaml", format!("{CONFIG}{config}\n"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs SQL on the database, to let time pass or to look inside. Gives the first column of
    /// each row, as text.
    #[track_caller]
    pub fn sql(&self, sql: &'static str) -> Vec<String> {
        let options = SqliteConnectOptions::new().filename(self.path("annotation_output/emend.db"));
        let rows = futures::executor::block_on(async {
            let mut db = options.connect().await?;
            let first = |row: SqliteRow| row.get_unchecked(0);
            let rows = sqlx::query(sql).map(first).fetch_all(&mut db).await?;
            sqlx::Connection::close(db).await.map(|()| rows)
        });
        rows.unwrap()
    }

    /// Keeps every process from writing until it is dropped.
    pub fn hold_writes(&self) -> File {
        let turnstile = File::open(self.path("annotation_output/emend.write-lock")).unwrap();
        turnstile.lock().unwrap();
        turnstile
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(args).current_dir(self.0.path());
        command
    }

    /// A command that runs under `limits`, a line of shell.
    pub fn limited(&self, limits: &str, args: &[&str]) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{limits} && exec \"$@\""), "sh", &binary()]);
        command.args(args).current_dir(self.0.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.feed(args, "")
    }

    /// Runs a command with `input` on its standard input.
    pub fn feed(&self, args: &[&str], input: &str) -> Output {
        let mut command = self.command(args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            success: output.status.success(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
