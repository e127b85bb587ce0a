//! Where the traces are, and what their keys are called.

use std::path::Path;

use emend_domain::config::{Mapping, Source};

use super::Result;
use super::yaml::{Node, Table};
use crate::decode::encoding_named;
use crate::readers::format_names;

/// Potato's configs may name these; emend tells them from the content.
const CONTAINERS: [&str; 5] = ["json", "jsonl", "csv", "tsv", "parquet"];

pub fn sources(root: &Table, folder: &Path) -> Result<Vec<Source>> {
    let files = root.read("data_files", |files| files.each(|file| source(file, folder)))?;
    let encoding = root.read("data_directory_encoding", encoding)?;
    let directory = root.read("data_directory", |directory| {
        Ok(Source { encoding, ..source(directory, folder)? })
    })?;
    Ok(files.into_iter().flatten().chain(directory).collect())
}

fn source(node: &Node, folder: &Path) -> Result<Source> {
    let Ok(table) = node.table() else {
        return Ok(Source { path: folder.join(node.text()?), ..Source::default() });
    };
    let source = Source {
        path: folder.join(table.require("path")?.text()?),
        format: table.read("format", format)?.flatten(),
        encoding: table.read("encoding", encoding)?,
    };
    table.get("type");
    table.finish("filter_by_prior_annotation")?;
    Ok(source)
}

pub fn format(node: &Node) -> Result<Option<String>> {
    match node.text()?.to_lowercase() {
        name if format_names().contains(&name.as_str()) => Ok(Some(name)),
        name if CONTAINERS.contains(&name.as_str()) => Ok(None),
        _ => Err(node.not_one_of(&format_names())),
    }
}

fn encoding(node: &Node) -> Result<String> {
    let name = node.text()?;
    encoding_named(&name)
        .ok_or_else(|| node.expected("an encoding such as utf-8 or windows-1252"))?;
    Ok(name)
}

pub fn mapping(item_properties: &Node) -> Result<Mapping> {
    let table = item_properties.table()?;
    let mut mapping =
        Mapping { text_key: table.read("text_key", Node::text)?, ..Mapping::default() };
    table.set("id_key", &mut mapping.id_key, Node::text)?;
    table.finish("category_key image_key kwargs")?;
    Ok(mapping)
}
