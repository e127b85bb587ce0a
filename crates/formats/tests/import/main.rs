//! Configs, containers and Potato's state, through the crate's public interface.

mod config;
mod containers;
mod json;
mod limits;
mod logs;
mod lookalikes;
mod mutation;
mod potato;
mod starter;
mod support;
mod tables;
mod wrappers;
