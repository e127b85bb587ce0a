//! The assets that are written by hand. The build script and `./x watch` both read them here.

use std::path::Path;
use std::{fs, io};

const FILES: [(&str, &str); 2] = [
    ("worker.js", "worker/worker.js"),
    // Browsers load the icon again for each trace, and an SVG would be drawn on the typing thread.
    ("icon.png", "style/icon.png"),
];

/// Each asset's name and bytes.
pub fn read(workspace: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut assets = vec![("emend.css".to_owned(), stylesheet(&workspace.join("style"))?)];
    for (name, path) in FILES {
        assets.push((name.to_owned(), fs::read(workspace.join(path))?));
    }
    Ok(assets)
}

/// Every stylesheet of `folder` in one, with the base first.
fn stylesheet(folder: &Path) -> io::Result<Vec<u8>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    paths.sort_by_key(|path| (!path.ends_with("base.css"), path.clone()));
    Ok(paths.iter().map(fs::read).collect::<io::Result<Vec<_>>>()?.concat())
}
