use std::fs::File;
use std::path::{Path, PathBuf};

use emend_domain::config::Mapping;
use emend_domain::{Json, Trace};
use emend_formats::input::{self, Options};
use emend_formats::readers::{Collector, Reader};

/// Each trace, or `line N: cause`.
pub type Found = Vec<Result<Trace, String>>;

pub fn fixtures() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/readers/fixtures");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() != "expected").collect();
    paths.sort();
    paths
}

/// As an import does, but without ids from the content.
pub fn read_file(path: &Path, format: Option<&str>) -> Found {
    let mut found = Vec::new();
    let options = Options { mapping: &Mapping::default(), format, encoding: None };
    let mut sink = |batch: input::Batch| {
        found.extend(batch.into_iter().map(|item| {
            let mut entry = item.map_err(|it| format!("line {}: {}", it.line, it.cause))?;
            if entry.is_unnamed {
                entry.id.clear();
            }
            Ok(serde_json::from_str(&entry.json()).unwrap())
        }));
        Ok(())
    };
    input::read(&File::open(path).unwrap(), options, &mut sink).unwrap();
    found
}

pub fn read_records(reader: &Reader, records: impl IntoIterator<Item = Json>) -> Found {
    let (mut outcomes, mut collector) = (Vec::new(), Collector::default());
    for (line, record) in (1..).zip(records) {
        let reading = reader.read(line, record);
        outcomes.extend(reading.outcomes);
        reading.pieces.into_iter().for_each(|piece| collector.push(piece).unwrap());
    }
    let gathered = collector.finish().unwrap().map(|it| reader.read_gathered(it.unwrap()));
    let outcomes = outcomes.into_iter().chain(gathered.flat_map(|reading| reading.outcomes));
    outcomes.map(|it| it.trace.map_err(|cause| format!("line {}: {cause}", it.line))).collect()
}

pub fn read_with(mapping: &Mapping, format: Option<&str>, records: &[&str]) -> Found {
    let records = records.iter().map(|record| Json::parse(record).unwrap());
    read_records(&Reader::new(mapping, format).unwrap(), records)
}

pub fn read(records: &[&str]) -> Found {
    read_with(&Mapping::default(), None, records)
}

#[track_caller]
pub fn only(mut found: Found) -> Result<Trace, String> {
    assert_eq!(found.len(), 1, "{found:?}");
    found.remove(0)
}

#[track_caller]
pub fn trace(record: &str) -> Trace {
    only(read(&[record])).unwrap()
}
