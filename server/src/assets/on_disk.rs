//! Assets read from the checkout on every request, for `./x watch`.

use std::path::Path;

use super::{Asset, sources};

pub const VERSION: &str = "watch";
pub const CACHING: &str = "no-store";

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn find(name: &str, _accepts: impl Fn(&str) -> bool) -> Option<Asset> {
    let built = |file: &str| {
        std::fs::read(Path::new(&std::env::var_os("LEPTOS_SITE_ROOT")?).join(file)).ok()
    };
    let bytes = match name {
        // cargo-leptos builds all the pages into one module.
        "editor.js" | "team.js" => built("pkg/emend.js")?,
        "editor.wasm" | "team.wasm" => built("pkg/emend.wasm")?,
        "checker.js" => built(name)?,
        "checker.wasm" => built("checker_bg.wasm")?,
        _ => {
            sources::read(Path::new(WORKSPACE))
                .ok()?
                .into_iter()
                .find(|(known, _)| known == name)?
                .1
        }
    };
    Some(Asset { bytes: bytes.into(), encoding: "identity" })
}
