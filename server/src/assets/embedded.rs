//! Assets that the build script put inside the binary.

use super::Asset;

// Defines `VERSION`, and `ASSETS`: name, encoding and bytes, each asset's forms in the order of choice.
include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub const CACHING: &str = "public, max-age=31536000, immutable";

pub fn find(name: &str, accepts: impl Fn(&str) -> bool) -> Option<Asset> {
    let (_, encoding, bytes) = ASSETS.iter().find(|(known, encoding, _)| {
        *known == name && (*encoding == "identity" || accepts(encoding))
    })?;
    Some(Asset { bytes: (*bytes).into(), encoding })
}
