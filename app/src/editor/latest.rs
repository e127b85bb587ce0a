//! Paces slow work that every keystroke asks for again.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

use futures::channel::oneshot;
use js_sys::Date;
use leptos::task::spawn_local;

use super::widgets::after;

/// Milliseconds without a request after which typing has paused.
const PAUSE: f64 = 200.0;
/// While typing goes on, a rest lasts this many times as long as the task before it. Even in the
/// worker, a task takes a core from the browser, which on a small machine delays the letters.
const REST: f64 = 4.0;

/// Runs one task at a time. Of those asked for meanwhile, only the last is run.
#[derive(Clone, Default)]
pub struct Latest(Rc<Shared>);

#[derive(Default)]
struct Shared {
    is_running: Cell<bool>,
    waiting: RefCell<Option<Pin<Box<dyn Future<Output = ()>>>>>,
    asked_at: Cell<f64>,
}

impl Latest {
    pub fn run(&self, task: impl Future<Output = ()> + 'static) {
        self.0.waiting.replace(Some(Box::pin(task)));
        self.0.asked_at.set(Date::now());
        if !self.0.is_running.replace(true) {
            spawn_local(self.0.clone().work());
        }
    }
}

impl Shared {
    async fn work(self: Rc<Self>) {
        while let Some(task) = self.waiting.take() {
            let started = Date::now();
            task.await;
            let rested = Date::now() + REST * (Date::now() - started);
            while let left @ 1.0.. = rested.min(self.asked_at.get() + PAUSE) - Date::now() {
                sleep(left as u64).await;
            }
        }
        self.is_running.set(false);
    }
}

async fn sleep(milliseconds: u64) {
    let (wake, woken) = oneshot::channel();
    after(milliseconds, move || _ = wake.send(()));
    let _ = woken.await;
}
