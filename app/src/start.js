// It stands in the page itself, so that the WASM is compiled while it arrives.
(async ({ module }) => {
  // A frame of the header alone would hold up the rest, so it is drawn only if that is slow to come.
  const show = () => (document.documentElement.hidden = false);
  document.documentElement.hidden = true;
  setTimeout(show, 100);
  const [script, wasm] = await Promise.all([
    import(`${module}.js`),
    WebAssembly.compileStreaming(fetch(`${module}.wasm`)),
    new Promise((parsed) => addEventListener("DOMContentLoaded", parsed)),
  ]);
  await script.default({ module_or_path: wasm });
  show();
  script.mount();
})(document.currentScript.dataset);
