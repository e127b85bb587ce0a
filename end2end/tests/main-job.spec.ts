import { readFileSync } from "node:fs";

import { PASSWORD, expect, expectAccessible, records, signIn, test } from "../support";
import { WEATHER, card, editor, flat, saveStatus, submitButton } from "../support/traces";

test("two annotators correct a trace, and the admin downloads the data", async ({ page, browser, serve }) => {
  const server = await serve({ traces: [WEATHER, flat("traj_002", "ls")] });

  await signIn(page, server, "annotator-a");
  await editor(page).fill("web_search(query='SF weather')");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  await page.reload();
  await expect(editor(page)).toHaveValue("web_search(query='SF weather')");
  await page.getByRole("button", { name: "Submit correction" }).click();
  await expect(page.getByRole("heading", { name: "Task traj_002" })).toBeVisible();
  await expect(page.getByText("1 of 2 done")).toBeVisible();
  await page.getByRole("button", { name: "Looks right" }).click();
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  // The address changes once the screen is painted.
  await expect(page).toHaveURL(`${server.url}/`);
  await page.reload();
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  await expectAccessible(page);

  const second = await browser.newPage();
  await signIn(second, server, "annotator-b");
  await expect(editor(second)).toHaveValue("web_search(queyr='SF weather')");
  await editor(second).fill("web_search(query='San Francisco weather')");
  await second.keyboard.press("Control+Enter");
  await expect(second.getByRole("heading", { name: "Task traj_002" })).toBeVisible();
  await editor(second).fill("ls -l");
  await expect(saveStatus(second)).toHaveText("✓ Draft saved");

  const admin = await browser.newPage();
  await signIn(admin, server, "admin-a", "/admin");
  const stats = { traces: 2, submitted: 3, edited: 2, unedited: 1, drafts: 1 };
  expect(await server.api("admin-a", "GET", "/api/v1/stats")).toMatchObject(stats);
  await expect(admin.getByRole("link", { name: /^Edited\s*2\b/ }).first()).toBeVisible();
  await expect(admin.getByRole("link", { name: /^Unedited\s*1\b/ }).first()).toBeVisible();
  await expect(admin.getByRole("link", { name: /^Drafts\s*1\b/ }).first()).toBeVisible();

  const download = async (file) => {
    const started = admin.waitForEvent("download");
    await admin.locator(`a[href$="/${file}"]`).click();
    return readFileSync(await (await started).path(), "utf8");
  };
  const lines = async (file) =>
    (await download(file))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const { task_description: prompt, steps, final_answer } = WEATHER;
  const withAction = (action) => ({ task: prompt, steps: [{ ...steps[0], action }, steps[1]], final_answer });
  const original = withAction(steps[0].action);
  const fixes = ["web_search(query='SF weather')", "web_search(query='San Francisco weather')"].map(withAction);

  const audit = JSON.parse(await download("trajectory_corrections.json"));
  expect(audit).toMatchObject({ n_total: 3, n_edited: 2, n_unedited: 1 });
  expect(audit.records.map((record) => [record.trace_id, record.annotator, record.n_edits])).toEqual([
    ["traj_001", "annotator-a", 1],
    ["traj_001", "annotator-b", 1],
    ["traj_002", "annotator-a", 0],
  ]);
  expect(audit.records[0].edits[0]).toMatchObject({ edit_distance_chars: 2, edit_distance_words: 1 });
  const trace_id = "traj_001";
  expect(await lines("trajectory_sft.jsonl")).toEqual(fixes.map((completion) => ({ prompt, completion, trace_id })));
  expect(await lines("trajectory_dpo.jsonl")).toEqual(
    fixes.map((chosen) => ({ prompt, chosen, rejected: original, trace_id })),
  );
});

test("from the first start to the first edit is one link and one form", async ({ page, serve }) => {
  const server = await serve({ traces: [WEATHER] });
  const link = () => server.output.match(/http:\S+\/join\/\S+/)?.[0];
  await expect.poll(link).toBeTruthy();
  await page.goto(link());
  await page.getByLabel("Username").fill("admin-a");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await editor(page).fill("web_search()");
  await expect(card(page, 1).getByText("edited", { exact: true })).toBeVisible();
});

test("after two skips in a row, the note is about the second", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: ["a", "b", "c"].map((id) => flat(id, "ls")) }), "annotator-a");
  for (const id of ["a", "b"]) {
    await page.getByRole("button", { name: "Skip" }).click();
    await expect(page.getByText(`You skipped ${id}.`)).toBeVisible();
  }
  await page.getByLabel("Note for the admin").fill("Cut off");
  const noted = page.waitForRequest(/\/skip$/);
  await page.getByRole("button", { name: "Add note" }).click();
  expect((await noted).url()).toMatch(/\/traces\/b\/skip$/);
});

test("Skip passes a trace by for good, and Previous goes back", async ({ page, serve }) => {
  const server = await serve({ traces: ["a", "b", "c"].map((id) => flat(id, "ls")) });
  await signIn(page, server, "annotator-a");
  await page.getByRole("button", { name: "Skip" }).click();
  await page.getByLabel("Note for the admin").fill("Not in my language");
  await page.getByRole("button", { name: "Add note" }).click();
  await expect(page.getByText("You skipped a.")).toBeHidden();

  await editor(page).fill("pwd");
  await submitButton(page).click();
  await expect(page.getByRole("heading", { name: "Task c" })).toBeVisible();
  await page.getByRole("button", { name: "Previous" }).click();
  await expect(editor(page)).toHaveValue("pwd");
  await expect(saveStatus(page)).toHaveText("✓ Submitted");
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByRole("button", { name: "Looks right" }).click();
  await expect(page.getByText("You submitted 2 traces and skipped 1.")).toBeVisible();
  expect(await server.text("annotator-a", "GET", "/api/v1/me/work")).toContain("Not in my language");
});

test("pressing Submit twice gives one record and passes no trace over", async ({ page, serve }) => {
  const server = await serve({ traces: ["a", "b", "c"].map((id) => flat(id, "ls")) });
  await signIn(page, server, "annotator-a");
  await editor(page).fill("pwd");
  // With the clock stopped, every press comes within a moment of the first.
  await page.clock.setFixedTime(Date.now());
  await submitButton(page).dblclick();
  await expect(page.getByRole("heading", { name: "Task b" })).toBeVisible();
  await page.keyboard.press("Control+Enter");
  await editor(page).fill("typed on b");
  await expect(saveStatus(page)).toHaveText("✓ Draft saved");
  expect((await records(server)).map((record) => record.trace_id)).toEqual(["a"]);
});

test("the scheme's options hide the diff, the distances and Reset, and ask for reasons", async ({ page, serve }) => {
  const hidden = { show_diff: false, show_edit_distance: false, allow_reset: false, edit_final_answer: false };
  const server = await serve({ traces: [WEATHER], edit: { ...hidden, require_reason_on_edit: true } });
  await signIn(page, server, "annotator-a");
  await editor(page).fill("web_search(query='SF weather')");
  await expect(card(page, 1).getByText("edited", { exact: true })).toBeVisible();
  await expect(page.locator("ins, .distance").or(page.getByRole("button", { name: /Reset/ }))).toHaveCount(0);
  await expect(page.locator("textarea")).toHaveCount(2);

  await page.keyboard.press("Control+Enter");
  await expect(card(page, 1).getByRole("alert")).toContainText("asks for a reason");
  await expect(page.getByLabel("Reason for action for step 1")).toBeFocused();
  await page.keyboard.type("Misspelt");
  await expect(card(page, 1).getByRole("alert")).toBeHidden();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("heading", { name: "All done" })).toBeVisible();
  expect((await records(server))[0].edits[0].reason).toBe("Misspelt");
});
