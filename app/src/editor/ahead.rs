//! The trace that will probably come next, made ready while the present one is read.

use std::rc::Rc;

use emend_domain::Trace;
use emend_domain::api::work::{CorrectionState, Handout, Upcoming};
use leptos::prelude::*;

use super::navigation::Navigator;
use super::workspace::Workspace;
use crate::client::{self, ApiError, trace_path};

/// Building the page of a trace with more bytes could hold up typing.
const BUILT_UP_TO: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Ahead(StoredValue<Option<Loaded>, LocalStorage>);

struct Loaded {
    upcoming: Upcoming,
    trace: Rc<Trace>,
    /// As it is for someone who has not worked on the trace.
    workspace: Option<Workspace>,
}

impl Ahead {
    pub fn new() -> Ahead {
        Ahead(StoredValue::new_local(None))
    }

    pub async fn load(self, navigator: Navigator, upcoming: Upcoming) {
        if let Ok((trace, bytes)) = fetch(&upcoming.id).await {
            let workspace = (bytes <= BUILT_UP_TO)
                .then(|| Workspace::build(navigator, trace.clone(), &CorrectionState::default()));
            self.0.set_value(Some(Loaded { upcoming, trace, workspace }));
        }
    }

    /// The trace that was loaded, if it is the one handed out; or else from the server.
    pub async fn trace(self, handout: &Handout) -> Result<Rc<Trace>, ApiError> {
        let fits = |Loaded { upcoming, .. }: &&Loaded| {
            upcoming.id == handout.id && upcoming.content_hash == handout.content_hash
        };
        let loaded = self.0.read_value().as_ref().filter(fits).map(|loaded| loaded.trace.clone());
        match loaded {
            Some(trace) => Ok(trace),
            None => Ok(fetch(&handout.id).await?.0),
        }
    }

    /// The workspace that was built, if it shows just this; or else a new one.
    pub fn workspace(
        self,
        navigator: Navigator,
        trace: Rc<Trace>,
        stored: &CorrectionState,
    ) -> Workspace {
        let fits = |loaded: &&mut Loaded| {
            Rc::ptr_eq(&loaded.trace, &trace) && *stored == CorrectionState::default()
        };
        let built =
            self.0.write_value().as_mut().filter(fits).and_then(|loaded| loaded.workspace.take());
        built.unwrap_or_else(|| Workspace::build(navigator, trace, stored))
    }
}

/// With its size in bytes.
async fn fetch(id: &str) -> Result<(Rc<Trace>, usize), ApiError> {
    let json = client::get_bytes(&trace_path(id, "")).await?;
    Ok((Rc::new(client::read(&json)?), json.len()))
}
