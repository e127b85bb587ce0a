import { readFileSync, writeFileSync } from "node:fs";

import { PASSWORD, expect, expectAccessible, records, signIn, test } from "../support";
import { editor, flat, press, saveStatus, submitButton } from "../support/traces";

const traces = [flat("a", "ls", "cd"), flat("b", "ls")];
const CORRECTION = /\/correction$/;

async function stored(server, name = "annotator-a") {
  return (await server.api(name, "GET", "/api/v1/traces/a/correction")).edits.map((edit) => edit.text);
}

test("text typed a moment before a reload, Back or closing the tab is there on return", async ({
  page,
  context,
  serve,
}) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a", "/settings");
  // No save gets through, so only the browser holds the text.
  await context.route(CORRECTION, (route) => route.abort());
  await page.goto(server.url);
  await editor(page).fill("before a reload");
  await page.reload();
  await expect(editor(page)).toHaveValue("before a reload");

  await editor(page).fill("before going back");
  await page.goBack();
  await page.goto(server.url);
  await expect(editor(page)).toHaveValue("before going back");

  await editor(page).fill("before closing");
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => page.isClosed()).toBe(true);
  await context.unroute(CORRECTION);
  const tab = await context.newPage();
  await tab.goto(server.url);
  await expect(editor(tab)).toHaveValue("before closing");
  await expect(saveStatus(tab)).toHaveText("✓ Draft saved");
  expect(await stored(server)).toEqual(["before closing"]);
  expect(await tab.evaluate(() => localStorage.length)).toBe(0);
});

test("text typed while the server is down or the connection lost is saved afterwards", async ({
  page,
  context,
  serve,
}) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  await editor(page).waitFor();
  for (const [text, cut, mend] of [
    ["while down", () => server.kill(), () => server.start()],
    ["while offline", () => context.setOffline(true), () => context.setOffline(false)],
  ] as const) {
    await cut();
    await editor(page).fill(text);
    await expect(saveStatus(page)).toHaveText("Not saved");
    await submitButton(page).click();
    await mend();
    await expect(saveStatus(page)).toHaveText("✓ Draft saved");
    expect(await stored(server)).toEqual([text]);
  }
});

test("a save that lands during a reload is not hidden by the page that was read before it", async ({ page, serve }) => {
  const server = await serve({ traces: [flat("a", "ls")] });
  await signIn(page, server, "annotator-a");
  await expect(page).toHaveURL(/trace=a$/);
  await page.route(/trace=a$/, async (route) => {
    const stale = await route.fetch();
    await expect.poll(() => stored(server)).toEqual(["pwd"]);
    await route.fulfill({ response: stale });
  });
  await editor(page).fill("pwd");
  await page.reload();
  await expect(editor(page)).toHaveValue("pwd");
  await editor(page).fill("pwd -P");
  await expect.poll(() => stored(server)).toEqual(["pwd -P"]);
});

test("a save whose reply was lost is not taken for another tab's", async ({ page, serve }) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  await page.route(CORRECTION, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await editor(page).fill("first");
  await expect(saveStatus(page)).toHaveText("Not saved");
  await editor(page).fill("first and second");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  expect(await stored(server)).toEqual(["first and second"]);
});

test("after the sign-in ends, the text waits for its owner and nobody else", async ({ page, context, serve }) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  await editor(page).waitFor();
  await context.clearCookies();
  await editor(page).fill("private");
  await expect(saveStatus(page)).toHaveText("Not saved");

  const other = await context.newPage();
  await signIn(other, server, "annotator-b");
  await expect(editor(other)).toHaveValue("ls");
  expect((await page.waitForResponse(CORRECTION)).status()).toBe(401);
  expect(await stored(server, "annotator-b")).toEqual([]);

  await expectAccessible(page);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  expect(await stored(server)).toEqual(["private"]);
});

test("two tabs show both versions, and neither text is lost", async ({ page, context, serve }) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  const later = await context.newPage();
  await later.goto(server.url);
  await editor(later).waitFor();
  await editor(page).fill("earlier");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");

  await editor(later).fill("later");
  await expect(later.getByRole("dialog").locator("ins")).toHaveText(["later", "earlier"]);
  await expectAccessible(later);
  await later.reload();
  await expect(later.getByRole("dialog").locator("ins")).toHaveText(["later", "earlier"]);
  expect(await stored(server)).toEqual(["earlier"]);

  await later.getByRole("button", { name: "Use the other version" }).click();
  await expect(editor(later)).toHaveValue("earlier");
  await later.getByRole("button", { name: "Earlier versions" }).click();
  await later.getByRole("button", { name: "Restore" }).click();
  await expect(editor(later)).toHaveValue("later");
  await expect.poll(() => stored(server)).toEqual(["later"]);

  await editor(page, 2).fill("pwd");
  await page.getByRole("button", { name: "Keep this tab’s version" }).click();
  await expect.poll(() => stored(server)).toEqual(["earlier", "pwd"]);
});

test("an earlier submission is viewed and restored, and exports hold the last one", async ({ page, serve }) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  for (const text of ["first", "second"]) {
    await editor(page).fill(text);
    await submitButton(page).click();
    await expect(page).toHaveURL(/trace=b$/);
    await page.goBack();
    await expect(editor(page)).toHaveValue(text);
  }
  await press(page, "h");
  await expect(page.getByRole("dialog").locator("ins")).toHaveText(["second", "first"]);
  await page.getByRole("button", { name: "Restore" }).last().click();
  await expect(editor(page)).toHaveValue("first");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  expect((await records(server))[0].edits[0].edited_text).toBe("second");
});

test("a draft from before the config changed can still be finished", async ({ page, serve }) => {
  const server = await serve({ traces });
  const edits = [
    { step_index: 0, field: "action", text: "pwd" },
    { step_index: null, field: "final_answer", text: "Mine." },
  ];
  await server.api("annotator-a", "PUT", "/api/v1/traces/a/correction", { base_revision: 0, edits });
  await server.kill();
  const config = `${server.folder}/config.yaml`;
  writeFileSync(
    config,
    readFileSync(config, "utf8").replace('"edit_final_answer": true', '"edit_final_answer": false'),
  );
  await server.start();

  await signIn(page, server, "annotator-a");
  await page.getByRole("button", { name: "Leave that part out" }).click();
  await expect.poll(() => stored(server)).toEqual(["pwd"]);
});

test("signing out saves what was just typed", async ({ page, serve }) => {
  const server = await serve({ traces });
  await signIn(page, server, "annotator-a");
  await editor(page).fill("last words");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByLabel("Username")).toBeVisible();
  expect(await stored(server)).toEqual(["last words"]);
});
