//! Everything that emend reads: traces, configs and Potato's stored work. No database, no HTTP.

pub mod config;
mod decode;
pub mod input;
mod limits;
pub mod potato;
pub mod readers;
