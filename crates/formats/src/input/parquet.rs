//! Parquet rows as JSON objects.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use emend_domain::limits::TRACE_BYTES;
use emend_domain::{Json, Object};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::TreeBuilder;
use parquet::record::{Field, Row};

use super::pipeline::Pipeline;
use super::record::Record;
use crate::limits::too_large;

/// Rows that are decoded at once, in every column.
const ROWS_AHEAD: usize = 64;

pub fn read(file: File, pipeline: &mut Pipeline) -> io::Result<()> {
    let file = guarded(|| SerializedFileReader::new(file))?;
    let schema = file.metadata().file_metadata().schema_descr_ptr();
    let mut number = 0_usize;
    for (index, metadata) in file.metadata().row_groups().iter().enumerate() {
        // A list of like values packs into next to nothing, and takes this much unpacked.
        let values = metadata.columns().iter().map(|column| column.num_values()).max();
        let bytes = values.unwrap_or(0).saturating_mul(size_of::<Field>() as i64);
        if bytes.max(metadata.total_byte_size()) / metadata.num_rows().max(1) > TRACE_BYTES as i64 {
            let first = number + 1;
            number = number.saturating_add(metadata.num_rows().max(0) as usize);
            let cause = match number > first {
                true => format!("{}; its row group is left out, up to row {number}", too_large()),
                false => too_large(),
            };
            pipeline.push(first, Record::Refused(cause), 0)?;
            continue;
        }
        let group = guarded(|| file.get_row_group(index))?;
        let builder = TreeBuilder::new().with_batch_size(ROWS_AHEAD);
        let mut rows = guarded(|| builder.as_iter(schema.clone(), &*group))?;
        while let Some(row) = guarded(|| rows.next().transpose())? {
            let mut bytes = 0;
            let row = object(&row, &mut bytes);
            number += 1;
            pipeline.push(number, Record::Row(row), bytes)?;
        }
    }
    Ok(())
}

pub fn unpacked_bytes(file: File) -> io::Result<u64> {
    let file = guarded(|| SerializedFileReader::new(file))?;
    let sizes = file.metadata().row_groups().iter().map(|group| group.total_byte_size() as u64);
    Ok(sizes.fold(0, u64::saturating_add))
}

/// The library panics on some damaged files, and on types that its row reader lacks.
fn guarded<T>(step: impl FnOnce() -> parquet::errors::Result<T>) -> io::Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(step))
        .map_err(|_| "it is damaged, or has a type that emend cannot read".to_string())
        .and_then(|outcome| outcome.map_err(|error| error.to_string()));
    outcome.map_err(|cause| io::Error::other(format!("not a readable Parquet file: {cause}")))
}

/// A column has a place in every row, so a null there stands for a key that was absent.
fn object(row: &Row, bytes: &mut usize) -> Json {
    let present = row.get_column_iter().filter(|(_, field)| !matches!(field, Field::Null));
    present.map(|(name, field)| (name, value(field, bytes))).collect::<Object>().into()
}

fn value(field: &Field, bytes: &mut usize) -> Json {
    *bytes += size_of::<Json>();
    let float = |number: String| Json::parse(&number).unwrap_or_default();
    let text = match field {
        Field::Group(row) => return object(row, bytes),
        Field::ListInternal(list) => {
            return list
                .elements()
                .iter()
                .map(|item| value(item, bytes))
                .collect::<Vec<_>>()
                .into();
        }
        Field::MapInternal(map) => {
            let member = |(key, item): &(Field, Field)| {
                (value(key, bytes).text().into_owned(), value(item, bytes))
            };
            return map.entries().iter().map(member).collect::<Object>().into();
        }
        Field::Float(number) => return float(format!("{number:?}")),
        Field::Double(number) => return float(format!("{number:?}")),
        Field::Str(text) => text.clone(),
        Field::Bytes(data) => std::str::from_utf8(data.data())
            .map_or_else(|_| BASE64_STANDARD.encode(data.data()), String::from),
        // Null, truth values and other numbers print as JSON does; dates and times as text.
        other => match guarded(|| Ok(other.to_string())).unwrap_or_default() {
            printed if let Ok(scalar) = Json::parse(&printed) => return scalar,
            printed => printed,
        },
    };
    *bytes += text.len();
    text.into()
}
