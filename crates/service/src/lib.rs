//! Use cases and who may do them. Each is a method of [`Service`] that takes the [`Caller`], in a
//! module for its subject. All SQL is in the private `store`.

mod accounts;
mod batcher;
mod caller;
mod clock;
mod dashboard;
mod error;
mod export;
mod import;
mod listing;
mod operations;
mod review;
mod search;
mod store;
mod text;
mod turns;
mod work;

use std::sync::Arc;

use emend_domain::Config;

pub use accounts::{IssuedLink, SESSION_LIFE, Session, Visitor};
pub use caller::Caller;
pub use error::{Error, Result};
pub use export::Written;
pub use import::{OnProgress, PotatoReport};
pub use store::Serving;
pub use turns::Turns;

use accounts::{Passwords, Throttle};
use store::Store;
use work::Saves;

/// One project. Cheap to clone.
#[derive(Clone)]
pub struct Service {
    config: Arc<Config>,
    store: Arc<Store>,
    saves: Arc<Saves>,
    turns: Arc<Turns>,
    large_traces: Arc<Turns>,
    passwords: Arc<Passwords>,
    throttle: Arc<Throttle>,
}

impl Service {
    /// Opens the project's database, making it on first use. Other processes may have it open too.
    pub async fn open(config: Config) -> Result<Service> {
        let (store, config) = (Arc::new(Store::open(&config.output_dir).await?), Arc::new(config));
        Ok(Service {
            saves: work::start_saves(store.clone(), config.clone()).into(),
            config,
            store,
            turns: Arc::default(),
            large_traces: Arc::default(),
            passwords: Arc::default(),
            throttle: Arc::default(),
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Finishes waiting writes and, if no other process has it open, leaves the database as one file.
    pub async fn close(&self) {
        self.store.close().await;
    }
}
