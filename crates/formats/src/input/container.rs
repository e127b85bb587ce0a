//! Tells from its first bytes what kind of file this is, whatever its name.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;

use super::pipeline::Pipeline;
use super::{Options, archive, parquet, text};

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const PARQUET: &[u8] = b"PAR1";
const MAGIC_BYTES: u64 = 4;

pub fn read(file: &File, options: Options, pipeline: &mut Pipeline) -> io::Result<()> {
    let (magic, bytes) = peek(file, MAGIC_BYTES)?;
    match magic.as_slice() {
        magic if magic.starts_with(GZIP) => {
            text::read(Gunzip(MultiGzDecoder::new(bytes)), options, pipeline)
        }
        ZIP => archive::read(seekable(file, bytes)?, pipeline),
        PARQUET => parquet::read(seekable(file, bytes)?, pipeline),
        _ => text::read(bytes, options, pipeline),
    }
}

/// Leaves `file` at its start. A damaged file counts for as much as can be read of it.
pub fn unpacks_to_more_than(mut file: &File, limit: u64) -> io::Result<bool> {
    file.rewind()?;
    let (magic, bytes) = peek(file, MAGIC_BYTES)?;
    let size = match magic.as_slice() {
        magic if magic.starts_with(GZIP) => {
            io::copy(&mut MultiGzDecoder::new(bytes).take(limit + 1), &mut io::sink())
        }
        ZIP => archive::unpacked_bytes(file.try_clone()?),
        PARQUET => parquet::unpacked_bytes(file.try_clone()?),
        _ => Ok(file.metadata()?.len()),
    };
    file.rewind()?;
    Ok(size.is_ok_and(|size| size > limit))
}

/// The first bytes, and the whole stream again.
pub fn peek(mut source: impl Read, len: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    source.by_ref().take(len).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(source)))
}

/// Zip and Parquet are read from their end, so what comes through a pipe is saved first.
fn seekable(file: &File, mut bytes: impl Read) -> io::Result<File> {
    if file.metadata()?.is_file() {
        return file.try_clone();
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut bytes, &mut copy)?;
    Ok(copy)
}

struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explain =
            |error| io::Error::other(format!("the gzip data is cut off or damaged: {error}"));
        self.0.read(buffer).map_err(explain)
    }
}
