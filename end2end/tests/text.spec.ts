import { expect, records, signIn, test } from "../support";
import { WEATHER, card, editor, flat, press, saveStatus, submitButton } from "../support/traces";

test("the diff and the distances follow each keystroke, with no request", async ({ page, context, serve }) => {
  const steps = [WEATHER.steps[0].action, "東京の天気を調べる", "reply('👍')", "if x:\n  return 1"];
  await signIn(page, await serve({ traces: [flat("a", ...steps)] }), "annotator-a");
  await editor(page).waitFor();
  await context.setOffline(true);

  for (const [step, text, removed, added, distance] of [
    [1, "web_search(query='SF weather')", "queyr", "query", "1 word · 2 characters"],
    [2, "大阪の天気を調べる", "東京", "大阪", "2 words · 2 characters"],
    [3, "reply('👎')", "👍", "👎", "1 word · 1 character"],
  ] as const) {
    await editor(page, step).fill(text);
    await expect(card(page, step).locator("del")).toHaveText([removed]);
    await expect(card(page, step).locator("ins")).toHaveText([added]);
    await expect(card(page, step).getByText(distance, { exact: true })).toBeVisible();
  }
  await expect(card(page, 1).locator("del")).toHaveCSS("text-decoration-line", "line-through");
  await expect(card(page, 1).locator("ins")).toHaveCSS("text-decoration-line", "underline");

  await editor(page, 4).fill("if x:\n    return 1");
  await expect(card(page, 4).locator("ins .space")).toHaveCount(4);
  await expect(card(page, 4).getByText("edited", { exact: true })).toBeVisible();
});

test("after any run of keys and a paste, the diff is the one that a reload draws", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: [flat("a", "if a:\n  find(a, b) or the other one")] }), "annotator-a");
  const keys = ["a", "b", "Space", "Enter", ",", "Backspace", "Delete", "Control+ArrowRight", "ArrowRight"];
  const drawn = card(page, 1).locator(".diff .text");
  await editor(page).focus();
  for (let at = 0, seed = 7; at < 60; at++) {
    seed = (seed * 48_271) % 2_147_483_647;
    await page.keyboard.press(keys[seed % keys.length], { delay: 20 });
  }
  await page.keyboard.insertText("and a paste, for which all is compared");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  const patched = await drawn.innerHTML();
  await page.reload();
  await expect(drawn.locator("ins").first()).toBeVisible();
  expect(await drawn.innerHTML()).toBe(patched);
});

test("a diff that is too long to draw whole shows the place being typed", async ({ page, serve }) => {
  const lines = (word: string): string => Array.from({ length: 900 }, (_, at) => `line ${at}: ${word}`).join("\n");
  await page.setViewportSize({ width: 1280, height: 1200 });
  await signIn(page, await serve({ traces: [flat("a", lines("old"))] }), "annotator-a");
  await editor(page).fill(lines("fix"));
  await expect(page.getByText("900 words")).toBeVisible();
  await page.keyboard.type("ed_here");
  await expect(card(page, 1).locator("ins", { hasText: "fixed_here" })).toBeInViewport();
  await expect(page.getByRole("button", { name: "Show the whole diff" })).toBeVisible();
});

test("line ends are no edit, and survive one", async ({ page, serve }) => {
  const server = await serve({ traces: ["a", "b"].map((id) => flat(id, "\nls\r\ncd /tmp\r\n")) });
  await signIn(page, server, "annotator-a");
  await editor(page).focus();
  await press(page, "x", "Backspace");
  await page.getByRole("button", { name: "Looks right" }).click();

  await expect(page.getByRole("heading", { name: "Task b" })).toBeVisible();
  await editor(page).fill((await editor(page).inputValue()).replace("ls", "pwd"));
  await expect(page.getByText("1 word · 3 characters")).toBeVisible();
  await submitButton(page).click();
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();

  const [untouched, edited] = await records(server);
  expect(untouched.n_edits).toBe(0);
  expect(edited.corrected_trace.steps).toEqual(["\npwd\r\ncd /tmp\r\n"]);
  expect(edited.total_edit_distance).toBe(3);
});

test("Arabic text and a Latin call each take their own direction", async ({ page, serve }) => {
  const step = { thought: "سأبحث عن عاصمة المغرب.", action: "search(q='عاصمة المغرب')" };
  const server = await serve({ traces: [flat("a", step)], edit: { editable_fields: ["thought", "action"] } });
  await signIn(page, server, "annotator-a");
  await editor(page, 1, "thought").fill("سأبحث عن مدينة المغرب.");
  await editor(page).fill("search(q='مدينة المغرب')");
  for (const [at, direction] of ["rtl", "ltr"].entries()) {
    for (const part of [".original", "textarea", ".diff .text"]) {
      await expect(card(page, 1).locator(part).nth(at)).toHaveCSS("direction", direction);
    }
  }
  await editor(page).fill("(ابحث)");
  await expect(editor(page)).toHaveCSS("direction", "rtl");
});

test("an IME's composition and the caret outlast a save, and Enter does not submit", async ({ page, serve }) => {
  const server = await serve({ traces: [flat("a", "ab")] });
  await signIn(page, server, "annotator-a");
  await editor(page).focus();
  await press(page, "End", "ArrowLeft");
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "とう", selectionStart: 2, selectionEnd: 2 });
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  await ime.send("Input.imeSetComposition", { text: "とうきょう", selectionStart: 5, selectionEnd: 5 });
  await editor(page).dispatchEvent("keydown", { key: "Enter", ctrlKey: true, isComposing: true, bubbles: true });
  await ime.send("Input.insertText", { text: "東京" });
  await page.keyboard.type("!");
  await expect(editor(page)).toHaveValue("a東京!b");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  expect(await records(server)).toEqual([]);
});

test("the browser's undo works across a save, and Reset can be taken back", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: [flat("a", "ls")] }), "annotator-a");
  await editor(page).focus();
  await press(page, "End", "x");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  await press(page, "Control+z");
  await expect(editor(page)).toHaveValue("ls");
  await expect(submitButton(page)).toHaveText(/Looks right/);

  await editor(page).fill("pwd");
  await page.getByRole("button", { name: "Reset action for step 1" }).click();
  await expect(editor(page)).toHaveValue("ls");
  await card(page, 1).getByRole("button", { name: "Undo" }).click();
  await expect(editor(page)).toHaveValue("pwd");
});

test("markup in any text is shown as text", async ({ page, serve }) => {
  const markup = "</textarea><!--<script>alert(1)</script><img src=x>";
  const step = { action: markup, observation: markup, [markup]: markup };
  const server = await serve({
    traces: [{ id: markup, task_description: markup, steps: [step], final_answer: markup }],
    edit: { require_reason_on_edit: true, description: markup },
    schemes: [{ annotation_type: "radio", name: "outcome", description: markup, labels: [markup] }],
    config: { annotation_task_name: markup, guidelines: markup },
  });
  await signIn(page, server, "annotator-a");
  await expect(editor(page)).toHaveValue(markup);
  await editor(page).fill(markup + markup);
  await page.getByLabel("Reason for action for step 1").fill(markup);
  await page.getByRole("button", { name: markup, exact: true }).last().click();
  await page.getByRole("button", { name: "Guidelines" }).click();
  await expect(page.locator(".guidelines")).toContainText("alert(1)");
  await expect(card(page, 1).locator("ins")).toHaveText(markup);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.locator(":is(header, .workspace) :is(script, img)")).toHaveCount(0);
  await submitButton(page).click();
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  expect((await records(server))[0]).toMatchObject({ trace_id: markup, edits: [{ reason: markup }] });
});

test("any id opens, saves and exports", async ({ page, serve }) => {
  const ids = [7, "a/b c?d#e", "追跡-1", ".."];
  const server = await serve({ traces: ids.map((id) => ({ ...flat(String(id), "ls"), id })) });
  await signIn(page, server, "annotator-a");
  for (const id of ids) {
    await expect(page.getByRole("heading", { name: `Task ${id}` })).toBeVisible();
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    await page.reload();
    await editor(page).fill("pwd");
    await submitButton(page).click();
  }
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  expect((await records(server)).map((record) => record.task)).toEqual(ids.map((id) => `Task ${id}`));
});

test("a rewritten 100 KB field gets its exact distance from the worker", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: [flat("a", "abcd ".repeat(20_000))] }), "annotator-a");
  await editor(page).evaluate((area: HTMLTextAreaElement) => {
    area.value = "abxd ".repeat(20_000);
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
  await expect(page.getByText("20,000 words · 20,000 characters")).toBeVisible({ timeout: 80_000 });
  await expect(page.getByRole("button", { name: "Show the whole diff" })).toBeVisible();
});
