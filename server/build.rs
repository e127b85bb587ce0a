//! Builds the WASM modules and gathers every asset, so that plain `cargo build` gives one
//! self-contained binary.

#[path = "src/assets/sources.rs"]
mod sources;

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

/// Relative, as checkouts that share a target folder also share this script once it is compiled.
const WORKSPACE: &str = "..";
const TARGET: &str = "wasm32-unknown-unknown";
/// The name that each module is served under, its package and its features.
const MODULES: [(&str, &str, &str); 3] = [
    ("editor", "emend-frontend", "editor"),
    ("team", "emend-frontend", "team"),
    ("checker", "emend-worker", ""),
];
const INPUTS: [&str; 10] = [
    "app",
    "frontend",
    "worker",
    "style",
    "crates/diff",
    "crates/domain",
    "crates/exports",
    "crates/schema",
    "Cargo.toml",
    "Cargo.lock",
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_EMBED").is_none() {
        return Ok(());
    }
    for input in INPUTS {
        println!("cargo::rerun-if-changed={WORKSPACE}/{input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";

    let mut assets = sources::read(Path::new(WORKSPACE))?;
    for (name, package, features) in MODULES {
        let wasm = compile(package, features, &out, release)?;
        Bindgen::new()
            .input_path(wasm)
            .out_name(name)
            .web(true)?
            .typescript(false)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&out)?;
        assets.push((format!("{name}.js"), fs::read(out.join(format!("{name}.js")))?));
        assets.push((format!("{name}.wasm"), fs::read(out.join(format!("{name}_bg.wasm")))?));
    }
    write_table(&assets, &out, release)
}

fn compile(package: &str, features: &str, out: &Path, release: bool) -> Result<PathBuf> {
    let profile = if release { "wasm-release" } else { "wasm-dev" };
    // The outer cargo holds the lock on its own folder. `out` is <target>/<profile>/build/<package>/out.
    let target_dir =
        out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("wasm");
    let status = Command::new(env::var("CARGO")?)
        .current_dir(WORKSPACE)
        .args([
            "build",
            "--locked",
            "--package",
            package,
            "--target",
            TARGET,
            "--profile",
            profile,
            "--target-dir",
        ])
        .arg(&target_dir)
        .args(["--no-default-features", "--features", features])
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "{package} did not build for {TARGET}. If that target is missing, run `rustup target add {TARGET}`, or use `./x`, which gets it."
    );
    Ok(target_dir.join(TARGET).join(profile).join(format!("{}.wasm", package.replace('-', "_"))))
}

fn write_table(assets: &[(String, Vec<u8>)], out: &Path, compress: bool) -> Result<()> {
    let mut rows = String::new();
    for (name, bytes) in assets {
        // Browsers offer the first two only over HTTPS and on localhost.
        let compressed = if compress {
            vec![
                ("zstd", zstd::bulk::compress(bytes, 19)?),
                ("br", brotli(bytes)?),
                ("gzip", gzip(bytes)?),
            ]
        } else {
            Vec::new()
        };
        for (encoding, bytes) in compressed.into_iter().chain([("identity", bytes.clone())]) {
            let path = out.join(format!("{name}.{encoding}"));
            fs::write(&path, bytes)?;
            writeln!(rows, "({name:?}, {encoding:?}, include_bytes!({path:?})),")?;
        }
    }
    let mut hasher = DefaultHasher::new();
    assets.hash(&mut hasher);
    let table = format!(
        "pub const VERSION: &str = \"{:016x}\";\nstatic ASSETS: &[(&str, &str, &[u8])] = &[{rows}];",
        hasher.finish()
    );
    Ok(fs::write(out.join("assets.rs"), table)?)
}

fn brotli(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut writer = brotli::CompressorWriter::new(Vec::new(), 1 << 16, 11, 22);
    writer.write_all(bytes)?;
    Ok(writer.into_inner())
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}
