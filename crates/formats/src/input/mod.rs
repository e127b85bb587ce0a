//! From bytes to traces, in bounded memory.
//!
//! A container (JSON, a table, Parquet, an archive) is cut into records. These are parsed, read
//! and serialised a batch at a time, on several cores, and handed on in the file's order.

mod archive;
mod budget;
mod container;
mod entry;
mod files;
mod header;
mod json;
mod parquet;
mod pipeline;
mod record;
mod remarks;
mod survey;
mod table;
mod text;

use std::fs::File;
use std::io;

use emend_domain::config::Mapping;

pub use container::unpacks_to_more_than;
pub use entry::Entry;
pub use files::{Input, find};
pub use remarks::Remarks;
pub use survey::Survey;

use pipeline::Pipeline;

/// How to read one file.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub mapping: &'a Mapping,
    /// Overrides the format that would be recognised from the content.
    pub format: Option<&'a str>,
    /// Of text without a byte-order mark; UTF-8 if absent.
    pub encoding: Option<&'a str>,
}

/// Why a record gave no trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The row in Parquet, the member in an archive; 0 for the file as a whole.
    pub line: usize,
    pub cause: String,
}

/// A part of a file, in the file's order.
pub type Batch = Vec<Result<Entry, Problem>>;

/// Takes each batch, and can stop the reading with an error.
pub type Sink<'a> = &'a mut dyn FnMut(Batch) -> io::Result<()>;

/// Reads a file or a pipe. An error means that the rest of it could not be read; the whole traces
/// before that have reached `sink`.
pub fn read(file: &File, options: Options, sink: Sink) -> io::Result<()> {
    Pipeline::run(options, sink, |pipeline| container::read(file, options, pipeline))
}
