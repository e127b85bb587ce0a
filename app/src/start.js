// It stands in the page itself, so that the WASM is compiled while it arrives.
(async ({ module }) => {
  const [script, wasm] = await Promise.all([
    import(`${module}.js`),
    WebAssembly.compileStreaming(fetch(`${module}.wasm`)),
    new Promise((parsed) => addEventListener("DOMContentLoaded", parsed)),
  ]);
  await script.default({ module_or_path: wasm });
  script.mount();
})(document.currentScript.dataset);
