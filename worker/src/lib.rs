//! The web worker's WASM: schema checks and large diffs, off the typing thread.

use emend_domain::Call;
use emend_domain::jobs::Job;
use emend_schema::Checker;
use wasm_bindgen::prelude::wasm_bindgen;

/// Takes a [`Job`] and gives its answer, both as JSON.
#[wasm_bindgen]
pub fn answer(job: &str) -> Option<String> {
    match serde_json::from_str(job).ok()? {
        Job::Compare(texts) => serde_json::to_string(&texts.compare(&mut Default::default())).ok(),
        Job::Check { tools, calls } => {
            let mut checker = Checker::new(&tools);
            serde_json::to_string(
                &calls.iter().map(|call| checker.check(Call(call))).collect::<Vec<_>>(),
            )
            .ok()
        }
    }
}
