const name = document.querySelector("script[data-module]").dataset.module;
const module = await import(`./${name}.js`);
await module.default({ module_or_path: new URL(`${name}.wasm`, import.meta.url) });
module.mount();
