use leptos::prelude::*;

/// Sets `signal`, and wakes its readers only if that changes it.
pub fn settle<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}
