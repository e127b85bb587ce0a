//! One program for all groups of parsers; `EMEND_FUZZ` names the group. A finding is a panic, a
//! broken rule, a hang or runaway memory.

#![no_main]

mod mutate;
mod projects;
mod texts;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

static GROUP: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    match std::env::var("EMEND_FUZZ").expect("EMEND_FUZZ names the group").as_str() {
        "json" => |bytes| texts::json(&String::from_utf8_lossy(bytes)),
        "diff" => |bytes| texts::diff(&String::from_utf8_lossy(bytes)),
        "text" => projects::agent_text,
        "files" => projects::file,
        "corrections" => projects::correction,
        "potato" => projects::potato_state,
        "config" => projects::config,
        other => panic!("there is no group {other}"),
    }
});

fuzz_target!(|bytes: &[u8]| GROUP(bytes));

fuzz_mutator!(|bytes: &mut [u8], size: usize, limit: usize, seed: u32| {
    match mutate::json_values(&bytes[..size], seed).filter(|mutated| mutated.len() <= limit) {
        Some(mutated) => {
            bytes[..mutated.len()].copy_from_slice(mutated.as_bytes());
            mutated.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, limit),
    }
});
