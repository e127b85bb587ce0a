import type { Browser, Locator, Page } from "@playwright/test";

import { type Plan, type Samples, newTab, pause } from "./plan";

const KEYS = "THE_QUICK_BROWN_FOX_";
/** Keys that are typed first and not counted, as a share of those that are. */
const WARM_UP = 0.25;
/** Milliseconds. While a key is held, the driver is silent and takes no core from the browser. */
const KEY_HELD = 30;
const BETWEEN_KEYS = 50;

interface Key {
  /** From the key to the paint of its letter. */
  paint: number;
  /** From the input event until the new diff and distances are in the page, less any wait for the letter's paint. */
  work?: number;
  /** From the key to the paint of that diff. */
  shown?: number;
}

declare global {
  interface Window {
    key: Promise<Key>;
  }
}

/** Runs in the page, and times the next key. With `diff`, it also waits for that to change. */
function timeNextKey({ diff, patience }: { diff?: string; patience: number }): void {
  const next = <T>(type: string, capture: boolean, read: (event: Event) => T): Promise<T> =>
    new Promise((done) => addEventListener(type, (event) => done(read(event)), { once: true, capture }));
  const redrawn = (selector: string): Promise<number | undefined> =>
    new Promise((done) => {
      const observer = new MutationObserver(() => {
        done(performance.now());
        observer.disconnect();
      });
      for (const part of document.querySelectorAll(selector)) {
        observer.observe(part, { childList: true, characterData: true, subtree: true });
      }
      // Rarely, a key changes neither the distances nor the part of the diff that is drawn.
      setTimeout(() => done(undefined), patience);
    });
  /** When the first task after the next frame starts. */
  const afterFrame = (): Promise<number> =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  const down = next("keydown", true, (event) => event.timeStamp);
  const input = next("input", true, () => [window.painted(), diff && afterFrame(), performance.now()] as const);
  const handled = next("input", false, () => performance.now());
  const redraw = diff ? redrawn(diff) : undefined;
  window.key = (async () => {
    const [pressed, [letter, frame, typed], drawn] = [await down, await input, await redraw];
    if (drawn === undefined || !frame) return { paint: (await letter) - pressed };
    const [shown, resumed] = [await window.painted(), await frame];
    const waited = drawn > resumed ? resumed - (await handled) : 0;
    return { paint: (await letter) - pressed, work: drawn - typed - waited, shown: shown - pressed };
  })();
}

/** Puts the plan's text in the field, as a paste would, and times keys typed into it. */
async function type(page: Page, field: Locator, plan: Plan, diff?: string): Promise<Key[]> {
  await field.evaluate((area: HTMLTextAreaElement, { text, caret }) => {
    area.focus();
    area.value = text;
    area.setSelectionRange(caret, caret);
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }, plan);
  if (diff) await page.locator(diff).filter({ hasText: /[1-9]/ }).first().waitFor();
  await pause(500);
  const keys: Key[] = [];
  const warmUp = Math.floor(plan.runs * WARM_UP);
  for (let at = 0; at < warmUp + plan.runs; at++) {
    await page.evaluate(timeNextKey, { diff, patience: plan.patience });
    await page.keyboard.press(KEYS[at % KEYS.length], { delay: KEY_HELD });
    keys.push(await page.evaluate(() => window.key));
    await pause(BETWEEN_KEYS);
  }
  return keys.slice(warmUp);
}

async function openField(browser: Browser, plan: Plan): Promise<[Page, Locator]> {
  const page = await newTab(browser, plan);
  await page.goto(plan.url);
  const field = page.locator(plan.ready);
  await field.waitFor();
  return [page, field];
}

/** Waits for the diff after each key. */
export async function keystroke(browser: Browser, plan: Plan): Promise<Samples> {
  const keys = await type(...(await openField(browser, plan)), plan, plan.diff);
  return { work: keys.flatMap((key) => key.work ?? []), shown: keys.flatMap((key) => key.shown ?? []) };
}

export async function paint(browser: Browser, plan: Plan): Promise<Samples> {
  const all: Samples = { paint: [], bare: [] };
  for (let turn = 0; turn < plan.turns; turn++) {
    const samples = await paintOnce(browser, plan);
    if (!samples) return {};
    for (const name in all) all[name].push(...samples[name]);
  }
  return all;
}

/** Types on without waiting for the diff; then does the same in a bare textarea of the same size and font. */
async function paintOnce(browser: Browser, plan: Plan): Promise<Samples | undefined> {
  const [page, field] = await openField(browser, plan);
  const style = await field.evaluate((area) => {
    const { width, height, font, padding, boxSizing } = getComputedStyle(area);
    return { width, height, font, padding, boxSizing };
  });
  const hung = page.waitForEvent("crash", { timeout: plan.patience + plan.runs * 1000 }).catch(() => undefined);
  const keys = await Promise.race([type(page, field, plan).catch(() => hung), hung]);
  await page.context().close();
  if (!Array.isArray(keys)) return undefined;

  const blank = await newTab(browser, plan);
  await blank.goto("data:text/html,<textarea spellcheck=false></textarea>");
  const bare = blank.locator("textarea");
  await bare.evaluate((area, style) => Object.assign(area.style, style) && undefined, style);
  const bareKeys = await type(blank, bare, plan);
  await blank.context().close();
  return { paint: keys.map((key) => key.paint), bare: bareKeys.map((key) => key.paint) };
}
