//! Reads a project's config: Potato's keys, and a few of emend's own.

mod data;
mod display;
mod locate;
mod schemes;
mod starter;
mod team;
mod unused;
mod yaml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use emend_domain::{Config, Project};
use encoding_rs_io::DecodeReaderBytes;

pub use starter::{Starter, starter};

use yaml::{Document, Node, Table};

/// Anything longer is a data file given by mistake.
const CONFIG_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Loaded {
    pub config: Config,
    /// One for each key that emend does not act on.
    pub warnings: Vec<String>,
}

/// Names the file, the line and the key.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

type Result<T> = std::result::Result<T, ConfigError>;

/// Whether `path` is named like a config, and not like a file of traces.
pub fn is_config(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["yaml", "yml"].iter().any(|y| end.eq_ignore_ascii_case(y)))
}

pub fn load(path: &Path) -> Result<Loaded> {
    let unreadable = |error| ConfigError(format!("cannot read {}: {error}", path.display()));
    let text = read_text(path).map_err(unreadable)?;
    let absolute = std::path::absolute(path).map_err(unreadable)?;
    let document = Document::parse(path.display().to_string(), text)?;
    let config = read(document.root().table()?, absolute.parent().unwrap_or(&absolute))?;
    Ok(Loaded { config, warnings: document.into_warnings() })
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut text = Vec::new();
    DecodeReaderBytes::new(File::open(path)?).take(CONFIG_BYTES as u64).read_to_end(&mut text)?;
    if text.len() == CONFIG_BYTES {
        return Err(io::Error::other(format!("it is over {} MB", CONFIG_BYTES >> 20)));
    }
    let text = std::str::from_utf8(&text).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &text[..error.valid_up_to()]).count();
        io::Error::other(format!("line {line} is not UTF-8; save it as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn read(root: Table, beside: &Path) -> Result<Config> {
    let task_dir = root.read("task_dir", Node::text)?.unwrap_or_default();
    let folder: std::path::PathBuf = beside.join(task_dir).components().collect();

    let name = root.read("annotation_task_name", Node::text)?.unwrap_or("Trace corrections".into());
    let mut project = Project { name, ..Project::default() };
    let mut mapping = root.read("item_properties", data::mapping)?.unwrap_or_default();
    root.read("instance_display", |node| display::read(node, &mut project.panes, &mut mapping))?;
    schemes::read(&root.require("annotation_schemes")?, &mut project, &mut mapping)?;

    let texts = [root.get("guidelines"), root.get("annotation_instructions")];
    let texts = texts.iter().flatten().map(|node| markdown(node, &folder));
    let guidelines = texts.collect::<Result<Vec<_>>>()?.join("\n\n");
    let output_dir = root.read("output_annotation_dir", Node::text)?;
    let format = root.read("format", data::format)?.flatten();
    let config = Config {
        project,
        guidelines: Some(guidelines).filter(|text| !text.trim().is_empty()),
        sources: data::sources(&root, &folder)?,
        format,
        mapping,
        output_dir: folder.join(output_dir.as_deref().unwrap_or("annotation_output")),
        registration: root.read("user_config", team::registration)?.unwrap_or_default(),
        assignment: team::assignment(&root)?,
        public_url: root.read("public_url", public_url)?,
    };
    root.finish(unused::KEYS)?;
    Ok(config)
}

/// The text itself, or that of the `.md` file that it names.
fn markdown(node: &Node, folder: &Path) -> Result<String> {
    let text = node.text()?;
    let path = folder.join(text.trim());
    let is_sentence = text.trim().contains(char::is_whitespace) && !path.is_file();
    if is_sentence || !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md")) {
        return Ok(text);
    }
    read_text(&path).map_err(|error| {
        node.error(format!("names {}, which cannot be read: {error}", path.display()))
    })
}

/// Always ends with a slash.
fn public_url(node: &Node) -> Result<String> {
    let url = node.text()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~/:%[]".contains(c);
    match url.strip_prefix("https://").or(url.strip_prefix("http://")) {
        Some(rest) if !rest.is_empty() && !rest.starts_with('/') && rest.chars().all(is_plain) => {
            Ok(format!("{}/", url.trim_end_matches('/')))
        }
        _ => Err(node.expected("an address such as https://example.org/tools/emend/")),
    }
}
