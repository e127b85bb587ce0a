//! The WASM entry point of the pages.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn mount() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
    // The linker drops the pages that this module's features leave out.
    emend_app::mount(|page| {
        let editor = cfg!(feature = "editor").then(|| emend_app::editor_page(page));
        editor.flatten().or_else(|| cfg!(feature = "team").then(|| emend_app::team_page(page))?)
    });
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}
