//! Tests of the real binary, through its command line and HTTP. One test program links once.

mod access;
mod accounts;
mod backup;
mod corrections;
mod dashboard;
mod export;
mod faults;
mod import;
mod import_limits;
mod import_potato;
mod listing;
mod onward;
mod openapi;
mod operations;
mod queue;
mod review;
mod stored;
mod support;
mod together;
