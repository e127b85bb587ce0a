//! The line to the web worker, which is started by the first job.

use std::cell::RefCell;
use std::collections::VecDeque;

use emend_domain::jobs::Job;
use futures::channel::oneshot;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::client::boot;

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
    /// The worker answers in order.
    static WAITING: RefCell<VecDeque<oneshot::Sender<String>>> = const { RefCell::new(VecDeque::new()) };
}

/// `None` if the worker could not be loaded; the next job tries again.
pub async fn ask<T: DeserializeOwned>(job: &Job) -> Option<T> {
    let (answer, answered) = oneshot::channel();
    worker()?.post_message(&serde_json::to_string(job).ok()?.into()).ok()?;
    WAITING.with_borrow_mut(|waiting| waiting.push_back(answer));
    serde_json::from_str(&answered.await.ok()?).ok()
}

/// Starts loading it, for a field that may soon need it.
pub fn warm_up() {
    worker();
}

fn worker() -> Option<Worker> {
    WORKER.with_borrow_mut(|slot| {
        if slot.is_none() {
            let options = WorkerOptions::new();
            options.set_type(WorkerType::Module);
            let worker =
                Worker::new_with_options(&format!("{}/worker.js", boot().assets), &options).ok()?;
            let listener = Closure::<dyn Fn(MessageEvent)>::new(receive).into_js_value();
            worker.set_onmessage(Some(listener.unchecked_ref()));
            worker.set_onerror(Some(listener.unchecked_ref()));
            *slot = Some(worker);
        }
        slot.clone()
    })
}

fn receive(event: MessageEvent) {
    match event.data().as_string() {
        Some(reply) => {
            _ = WAITING.with_borrow_mut(VecDeque::pop_front).map(|waiting| waiting.send(reply))
        }
        None => {
            WORKER.take().inspect(|worker| worker.terminate());
            WAITING.take();
        }
    }
}
