import { EventEmitter, once } from "node:events";

import type { Browser, Page } from "@playwright/test";

import { type Plan, type Samples, newTab, pause } from "./plan";

type Mark = "start" | "ready" | "click";

declare global {
  interface Window {
    mark(name: Mark, time: number): void;
  }
}

/** Runs in each page. Reports its start, each click, and the first paint of each new element that matches. */
function watch(ready: string): void {
  const mark = (name: Mark, time: number): void => window.mark(name, performance.timeOrigin + time);
  let last: Element | undefined;
  let looking = false;
  new MutationObserver(() => {
    if (looking) return;
    looking = true;
    const paint = window.painted();
    requestAnimationFrame(() => {
      looking = false;
      const found = document.querySelector(ready);
      if (!found?.checkVisibility() || found === last) return;
      last = found;
      void paint.then((time) => mark("ready", time));
    });
  }).observe(document, { childList: true, attributes: true, subtree: true });
  addEventListener("click", (event) => mark("click", event.timeStamp), true);
  mark("start", 0);
}

/** A tab, and a stopwatch that runs from a mark that `act` causes until the page is ready. */
async function watchedTab(browser: Browser, plan: Plan) {
  const page = await newTab(browser, plan);
  const marks = new EventEmitter();
  await page.exposeFunction("mark", (name: Mark, time: number) => marks.emit(name, time));
  await page.addInitScript(watch, plan.ready);
  const untilReady = async (from: Mark, act: () => Promise<unknown>): Promise<number> => {
    const [[start], [end]] = await Promise.all([once(marks, from), once(marks, "ready"), act()]);
    return end - start;
  };
  return { page, untilReady, open: () => untilReady("start", () => page.goto(plan.url)) };
}

/** Counts bytes as they cross the wire, with headers. */
async function countBytes(page: Page): Promise<() => number> {
  const session = await page.context().newCDPSession(page);
  let bytes = 0;
  session.on("Network.loadingFinished", ({ encodedDataLength }) => (bytes += encodedDataLength));
  await session.send("Network.enable");
  return () => bytes;
}

/**
 * With an empty cache. The bytes include what is fetched after the page is ready. Counting them
 * makes the browser copy every reply, so that is a load of its own.
 */
export async function coldLoad(browser: Browser, plan: Plan): Promise<Samples> {
  const counted = await watchedTab(browser, plan);
  const bytes = await countBytes(counted.page);
  await counted.open();
  await counted.page.waitForLoadState("networkidle");
  await counted.page.context().close();
  const time = [];
  for (let run = 0; run < plan.runs; run++) {
    const { page, open } = await watchedTab(browser, plan);
    await pause(500);
    time.push(await open());
    await page.context().close();
  }
  return { time, bytes: [bytes()] };
}

/** No samples if a load outlasts the plan's patience. */
export async function warmLoad(browser: Browser, plan: Plan): Promise<Samples> {
  const { open } = await watchedTab(browser, plan);
  const time = [];
  for (let run = 0; run <= plan.runs; run++) {
    const taken = await Promise.race([open().catch(() => undefined), pause(plan.patience)]);
    if (!taken) return {};
    time.push(taken);
    await pause(300);
  }
  return { time: time.slice(1) };
}

/** The button is held as long as a finger holds it. The click, and so the timing, begins at its release. */
async function click(page: Page): Promise<void> {
  await page.mouse.down();
  await pause(80);
  await page.mouse.up();
}

/** From the click that submits an edit to the paint of the next trace. */
export async function submit(browser: Browser, plan: Plan): Promise<Samples> {
  const { page, open, untilReady } = await watchedTab(browser, plan);
  const field = page.locator(plan.ready);
  const [time, seen] = [[] as number[], new Set<string>()];
  await open();
  for (let run = 0; run < plan.runs; run++) {
    await pause(500);
    seen.add(await field.inputValue());
    await field.press("X");
    await page.locator(plan.submit).hover();
    await pause(300);
    time.push(await untilReady("click", () => click(page)));
  }
  if (seen.size < plan.runs) throw new Error("Submitting did not lead to a new trace");
  return { time };
}

/** The least that a submit can take: an empty page that sends one request on a click, then changes one word. */
export async function frame(browser: Browser, plan: Plan): Promise<Samples> {
  const { page, untilReady } = await watchedTab(browser, { ...plan, ready: "p" });
  await page.goto(new URL("healthz", plan.url).href);
  await page.evaluate(() => {
    document.body.innerHTML = "<button>Submit</button><div></div>";
    onclick = async () => {
      await (await fetch(location.href)).text();
      document.body.lastElementChild!.innerHTML = `<p>${Date.now()}`;
    };
  });
  await page.locator("button").hover();
  const time = [];
  for (let run = 0; run < plan.runs; run++) {
    await pause(300);
    time.push(await untilReady("click", () => click(page)));
  }
  return { time };
}
