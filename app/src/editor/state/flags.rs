//! What is wrong with the calls of the original trace.

use std::collections::BTreeMap;

use emend_domain::jobs::{CallCheck, Job};
use leptos::prelude::*;

use super::Editor;
use crate::editor::worker;

impl Editor {
    pub(super) async fn check_original(self) {
        let Some(trace) = self.is_open().then(|| self.trace()) else { return };
        let calls = trace.steps.iter().enumerate().flat_map(|(step, of)| {
            of.calls().into_iter().enumerate().map(move |(index, call)| ((step, index), call))
        });
        let mut flags = BTreeMap::new();
        for (place, _) in calls.clone().filter(|(_, call)| call.arguments().as_str().is_some()) {
            flags.insert(place, vec!["the arguments are not valid JSON".to_owned()]);
        }
        if !flags.is_empty() {
            self.flags.set(flags.clone());
        }
        if trace.tools.is_empty() || calls.clone().next().is_none() {
            return;
        }
        let (places, calls): (Vec<_>, Vec<_>) = calls
            .map(|(place, call)| {
                (place, emend_domain::Call::written(call.name(), call.arguments().clone()))
            })
            .unzip();
        let checks: Vec<CallCheck> = worker::ask(&Job::Check { tools: trace.tools.clone(), calls })
            .await
            .unwrap_or_default();
        for (place, check) in places.into_iter().zip(checks) {
            if let CallCheck::Mismatch(causes) = check {
                flags.entry(place).or_default().extend(causes);
            }
        }
        self.flags.try_set(flags);
    }

    pub fn is_flagged(self, step: usize) -> bool {
        self.flags.read().range((step, 0)..(step + 1, 0)).next().is_some()
    }
}
