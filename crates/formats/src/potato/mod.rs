//! Work that people did in Potato, from `<output_annotation_dir>/<name>/user_state.json`.

mod edits;
mod recover;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use emend_domain::{Json, Object};
use serde::Deserialize;

pub use recover::Recovered;

use crate::decode::decoded;

/// One person's work.
pub struct State {
    pub annotator: String,
    pub work: Vec<Work>,
}

/// What they entered for one trace.
pub struct Work {
    pub trace_id: String,
    pub seconds: u32,
    /// A list of `[{"schema", "name"}, value]`.
    values: Json,
}

/// The keys that matter. The rest, which holds every keystroke, is passed over unparsed.
#[derive(Deserialize)]
struct Stored {
    user_id: Option<String>,
    instance_id_to_label_to_value: Object,
    #[serde(default)]
    instance_id_to_behavioral_data: HashMap<String, Timing>,
}

#[derive(Deserialize)]
struct Timing {
    total_time_ms: Option<f64>,
}

/// In the order of their annotators' names.
pub fn state_files(output_dir: &Path) -> io::Result<Vec<PathBuf>> {
    let folders = fs::read_dir(output_dir)?.map(|folder| Ok(folder?.path()));
    let mut files: Vec<PathBuf> = (folders.collect::<io::Result<Vec<_>>>()?.into_iter())
        .filter(|folder| !folder.ends_with("pocket"))
        .map(|folder| folder.join("user_state.json"))
        .filter(|file| file.is_file())
        .collect();
    files.sort();
    Ok(files)
}

impl State {
    pub fn read(path: &Path) -> io::Result<State> {
        let text = decoded(File::open(path)?, None);
        let stored: Stored = serde_json::from_reader(BufReader::new(text))?;
        let work = stored.instance_id_to_label_to_value.0.into_iter().map(|(trace_id, values)| {
            let timing = stored.instance_id_to_behavioral_data.get(&trace_id);
            let ms = timing.and_then(|timing| timing.total_time_ms).unwrap_or(0.0);
            Work { trace_id, seconds: (ms / 1000.0).round() as u32, values }
        });
        let annotator = stored.user_id.unwrap_or_else(|| folder_name(path));
        Ok(State { annotator, work: work.collect() })
    }
}

/// The name of the person whose state file this is, as far as its path tells.
pub fn folder_name(state_file: &Path) -> String {
    state_file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into()
}
