import type { Browser, Page } from "@playwright/test";

/** What bench/browser.py asks for. The selectors are all that differs between the tools. */
export interface Plan {
  probe: string;
  url: string;
  /** `name=value` of a signed-in person. */
  cookie: string;
  /** What has to be painted for the page to count as ready. In the editor, the first step's textarea. */
  ready: string;
  /** The diff and the distances. */
  diff: string;
  submit: string;
  runs: number;
  /** How often the editor and a bare textarea are each typed in. */
  turns: number;
  /** What the field holds before the timed keys; they are typed at `caret`. */
  text: string;
  caret: number;
  /** Milliseconds to wait for an answer to one key or one load. */
  patience: number;
}

/** Each figure's samples. */
export type Samples = Record<string, number[]>;

declare global {
  interface Window {
    /** Resolves once the next frame has been laid out and painted, with the time. */
    painted(): Promise<number>;
  }
}

/** A signed-in tab with an empty cache. */
export async function newTab(browser: Browser, { url, cookie }: Plan): Promise<Page> {
  const context = await browser.newContext();
  const [name, value] = cookie.split(/=(.*)/);
  await context.addCookies([{ name, value, url: new URL(url).origin }]);
  await context.addInitScript(() => {
    window.painted = () =>
      new Promise((done) =>
        requestAnimationFrame(() => {
          // A message that is posted during a frame arrives after the frame's paint.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => done(performance.now());
          port2.postMessage(null);
        }),
      );
  });
  return context.newPage();
}

/** Waits about as long as a person would, and out of step with the display's frames. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((done) => setTimeout(done, milliseconds + Math.random() * 17));
}
