//! The pages. The server renders the header and the account forms; the rest runs in the browser
//! alone, on the same HTTP API as any other client.

#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
pub mod account;
#[cfg(feature = "ssr")]
mod header;
mod page;
#[cfg(feature = "ssr")]
pub mod reference;
#[cfg(feature = "ssr")]
pub mod shell;

#[cfg(feature = "csr")]
mod client;
#[cfg(feature = "csr")]
mod dashboard;
#[cfg(feature = "csr")]
mod editor;
#[cfg(feature = "csr")]
mod export;
#[cfg(feature = "csr")]
mod import;
#[cfg(feature = "csr")]
mod people;
#[cfg(feature = "csr")]
mod review;
#[cfg(feature = "csr")]
mod routes;
#[cfg(feature = "csr")]
mod settings;
#[cfg(feature = "csr")]
mod traces;
#[cfg(feature = "csr")]
mod ui;
#[cfg(feature = "csr")]
mod work;

pub use page::{Boot, Page};
#[cfg(feature = "csr")]
pub use routes::{editor_page, mount, team_page};
