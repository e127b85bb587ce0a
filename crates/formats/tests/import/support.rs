use std::io::{Seek, Write};

use emend_domain::Trace;
use emend_domain::config::Mapping;
use emend_formats::config::{self, Loaded};
use emend_formats::input::{self, Options};
use flate2::Compression;
use flate2::write::GzEncoder;

#[derive(Debug, Default, PartialEq)]
pub struct Read {
    pub traces: Vec<Trace>,
    /// `line: cause`, or only the cause for the file as a whole.
    pub problems: Vec<String>,
    pub doubts: Vec<String>,
}

impl Read {
    pub fn ids(&self) -> Vec<&str> {
        self.traces.iter().map(|trace| trace.id.as_str()).collect()
    }

    /// The one problem that there must be.
    #[track_caller]
    pub fn problem(&self) -> &str {
        assert_eq!(self.problems.len(), 1, "{:?}", self.problems);
        &self.problems[0]
    }
}

pub fn read(bytes: impl AsRef<[u8]>) -> Read {
    read_as(bytes, None)
}

pub fn read_as(bytes: impl AsRef<[u8]>, encoding: Option<&str>) -> Read {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file.rewind().unwrap();
    let mut read = Read::default();
    let options = Options { mapping: &Mapping::default(), format: None, encoding };
    let outcome = input::read(&file, options, &mut |batch| {
        for item in batch {
            match item {
                Ok(entry) => {
                    read.traces.push(serde_json::from_str(&entry.json()).unwrap());
                    read.doubts.extend(entry.doubt);
                }
                Err(problem) => read.problems.push(format!("{}: {}", problem.line, problem.cause)),
            }
        }
        Ok(())
    });
    read.problems.extend(outcome.err().map(|error| error.to_string()));
    read
}

/// A trace on one line, without the line end.
pub fn record(id: &str) -> String {
    format!(
        r#"{{"id": "{id}", "task": "Café ☕, \"{id}\"", "steps": [{{"thought": "a ]}} \\", "action": "ls"}}, {{"action": "pwd"}}], "final_answer": "Done."}}"#
    )
}

pub fn records(ids: &str) -> Vec<String> {
    ids.split(' ').map(record).collect()
}

pub fn pretty(json: &str) -> String {
    format!("{:#}", emend_domain::Json::parse(json).unwrap())
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub const SCHEME: &str =
    "annotation_schemes:\n  - annotation_type: trajectory_edit\n    name: fix\n";

/// Messages name the file `config.yaml`.
pub fn load(yaml: impl AsRef<[u8]>) -> Result<Loaded, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.yaml");
    std::fs::write(&path, yaml).unwrap();
    let short = |text: &str| text.replace(path.to_str().unwrap(), "config.yaml");
    let Loaded { config, warnings } =
        config::load(&path).map_err(|error| short(&error.to_string()))?;
    Ok(Loaded { config, warnings: warnings.iter().map(|warning| short(warning)).collect() })
}
