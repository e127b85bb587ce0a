//! Inspect AI's `.eval` logs: zip files with a JSON member for each sample.

use std::fs::File;
use std::io::{self, BufReader, Read};

use emend_domain::limits::TRACE_BYTES;
use zip::ZipArchive;

use super::pipeline::Pipeline;
use super::record::Record;
use crate::limits::too_large;

pub fn read(file: File, pipeline: &mut Pipeline) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let mut samples = 0;
    for index in 0..archive.len() {
        let sample = archive.by_index(index)?;
        let name = sample.name()?.into_owned();
        if name.starts_with("samples/") && name.ends_with(".json") {
            samples += 1;
            let size = sample.size();
            member(samples, name, size, sample, pipeline)?;
        }
    }
    match samples {
        0 => Err(io::Error::other(
            "it is a zip file with no Inspect samples in it; unpack it, or save a spreadsheet as CSV",
        )),
        _ => Ok(()),
    }
}

/// Takes a file of `size` bytes that holds one JSON value, and that is one of many.
pub fn member(
    number: usize,
    name: String,
    size: u64,
    source: impl Read,
    pipeline: &mut Pipeline,
) -> io::Result<()> {
    if size > TRACE_BYTES as u64 {
        return pipeline.push(number, Record::Refused(format!("{name}: {}", too_large())), 0);
    }
    // One byte more lets a zip member reach its end, where its checksum is tested.
    let mut bytes = Vec::new();
    source.take(size + 1).read_to_end(&mut bytes)?;
    pipeline.push(number, Record::Member(name, bytes), size as usize)
}

pub fn unpacked_bytes(file: File) -> io::Result<u64> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    (0..archive.len())
        .try_fold(0u64, |total, index| Ok(total.saturating_add(archive.by_index(index)?.size())))
}
