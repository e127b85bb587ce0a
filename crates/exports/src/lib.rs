//! Turns submitted corrections into files. No database and no I/O.
//!
//! An [`Export`] renders each trace by itself, so any number of threads can fill [`Batch`]es.
//! [`Files`] then takes the batches in order and does what depends on the order: it drops
//! duplicates, counts and hashes.

mod audit;
mod batch;
mod export;
mod fields;
mod file;
mod files;
mod notes;
mod table;
mod trainers;

pub use batch::Batch;
pub use export::{Export, Submission};
pub use file::Chunk;
pub use files::{Files, Finished, MANIFEST};
pub use notes::count;
pub use trainers::pair_count;
