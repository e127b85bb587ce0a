import type { Page } from "@playwright/test";

import { type Server, expect, records, signIn, test } from "../support";
import { card, editor, press, run, saveStatus, submitButton } from "../support/traces";

/** Opens trace a, and waits until b has been loaded behind it. */
async function openWithNextLoaded(page: Page, server: Server): Promise<void> {
  const ahead = page.waitForResponse(/\/traces\/b$/);
  await signIn(page, server, "annotator-a", "/?trace=a");
  await (await ahead).finished();
}

test("the first trace comes with the page, and each next one with the submission", async ({ page, serve }) => {
  const server = await serve({ traces: [run("a", 1), run("b", 1)] });
  await page.route(/\/queue\/next$|\/traces\/a$/, (route) => route.abort());
  await signIn(page, server, "annotator-a");
  await submitButton(page).click();
  await expect(page.getByRole("heading", { name: "Task b" })).toBeVisible();
  await expect(page).toHaveURL(/trace=b$/);
});

test("the next trace is made ready before one submits, and hears no key until it shows", async ({ page, serve }) => {
  const server = await serve({ traces: [run("a", 2), run("b", 40)] });
  await openWithNextLoaded(page, server);
  await editor(page).fill("mine()");
  await press(page, "Escape", "j", "d");
  await page.route(/\/traces\/b$/, (route) => route.abort());
  await submitButton(page).click();
  await expect(page.getByRole("heading", { name: "Task b" })).toBeVisible();
  await expect(editor(page, 2)).toHaveValue("act_2()");
  await expect(editor(page, 40)).toHaveValue("act_40()");
  await expect(page.getByText("1 of 2 done")).toBeVisible();
  await expect(page.getByRole("button", { name: "← Previous" })).toBeEnabled();
  expect((await server.api("annotator-a", "GET", "/api/v1/traces/b/correction")).revision).toBe(0);

  await press(page, "j", "d", "Control+Enter");
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  expect((await records(server)).map((record) => record.corrected_trace.steps.length)).toEqual([1, 39]);
});

test("a draft that is saved after the next trace was made ready is shown", async ({ page, serve }) => {
  const server = await serve({ traces: [run("a", 1), run("b", 1)] });
  await openWithNextLoaded(page, server);
  const edits = [{ step_index: 0, field: "action", text: "elsewhere()" }];
  await server.api("annotator-a", "PUT", "/api/v1/traces/b/correction", { base_revision: 0, edits });
  await submitButton(page).click();
  await expect(editor(page)).toHaveValue("elsewhere()");
});

test("text that only the browser holds for the next trace is shown and saved", async ({ page, context, serve }) => {
  const server = await serve({ traces: [run("a", 1), run("b", 1)] });
  await openWithNextLoaded(page, server);
  const tab = await context.newPage();
  await tab.route(/\/correction$/, (route) => route.abort());
  await tab.goto(`${server.url}/?trace=b`);
  await editor(tab).fill("unsaved()");
  await expect(saveStatus(tab)).toHaveText("Not saved");
  await tab.close();
  await submitButton(page).click();
  await expect(editor(page)).toHaveValue("unsaved()");
  await expect(card(page, 1).locator("ins")).toHaveText("unsaved");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
});

test("a key that is pressed before the first frame reaches the panels", async ({ page, serve }) => {
  await page.addInitScript(() => (window.requestAnimationFrame = () => 0));
  await signIn(page, await serve({ traces: [run("a", 1)] }), "annotator-a");
  await expect(editor(page)).toBeVisible();
  await press(page, "/");
  await expect(page.getByLabel("Find in the trace")).toBeFocused();
});

test("the header shows while the editor is slow to arrive", async ({ page, serve }) => {
  await page.route(/editor\.wasm$/, () => {});
  await signIn(page, await serve({ traces: [run("a", 1)] }), "annotator-a");
  await expect(page.getByRole("link", { name: "My work" })).toBeVisible();
});
