//! From the bytes of a text file to UTF-8.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A byte-order mark overrides `encoding`. UTF-8 passes as it is, so that its faults can be
/// reported with their line and are not replaced.
pub fn decoded(bytes: impl Read, encoding: Option<&'static Encoding>) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|encoding| *encoding != UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true)
        .build(bytes)
}

/// An encoding by its web name, or by its Python name as in Potato's configs.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_lowercase();
    let name = name.trim_end_matches("sig").trim_end_matches(['-', '_']);
    [name.into(), name.replace('_', "-"), name.replace(['-', '_'], "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}
