import { expect, expectAccessible, signIn, test } from "../support";
import { card, editor, flat, press, run, submitButton } from "../support/traces";

test("2,000 steps are built as they are reached, and find goes to any of them", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: [run("a", 2_000)] }), "annotator-a");
  await editor(page).fill("first()");
  expect(await page.locator("article").count()).toBeLessThan(200);

  await press(page, "Escape", "/");
  await page.keyboard.insertText("RESULT 1777");
  await expect(page.getByText("in 1 step")).toBeVisible();
  await expect(card(page, 1777).locator("mark")).toBeInViewport();
  await press(page, "Escape", "e");
  await page.keyboard.type("x");
  await expect(editor(page, 1777)).toHaveValue(/x/);
  await expect(page.getByRole("navigation", { name: "Steps" }).locator("[aria-current]")).toHaveText(/1777.*edited/);

  await press(page, "Alt+ArrowDown");
  await expect(editor(page, 1778)).toBeFocused();
  await press(page, "Escape", "G");
  await expect(card(page, "Final answer")).toBeInViewport();
  await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight / 2));
  await expect(page.locator("article").nth(150)).toBeAttached();
});

test("a 5 MB result is folded, and can be searched and unfolded", async ({ page, serve }) => {
  const observation = "a line of output\n".repeat(300_000) + "the needle";
  const failed = { action: "rm x", observation: "No such file", failed: true };
  await signIn(page, await serve({ traces: [flat("a", { action: "cat log", observation }, failed)] }), "annotator-a");
  await expect(page.getByRole("button", { name: "299,999 more lines" })).toBeVisible();
  expect((await card(page, 1).boundingBox()).height).toBeLessThan(200);
  await expect(page.getByRole("navigation", { name: "Steps" }).getByText("failed")).toBeVisible();

  await page.getByLabel("Find in the trace").fill("needle");
  await expect(card(page, 1).locator("mark")).toHaveText("needle");
  await page.getByLabel("Find in the trace").fill("");
  await press(page, "Escape", "o");
  await expect(page.getByRole("button", { name: "Show more" })).toBeVisible();
});

test("a field of 100,000 lines opens and can be edited", async ({ page, serve }) => {
  await signIn(page, await serve({ traces: [flat("a", "retry\n".repeat(100_000))] }), "annotator-a");
  await editor(page).press("x");
  await expect(page.getByText("1 word · 1 character")).toBeVisible({ timeout: 30_000 });
});

test("? lists the keys, and the page fits a tablet", async ({ page, serve }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  await signIn(page, await serve({ traces: [run("a", 3)] }), "admin-a");
  await editor(page).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(768);
  await expect(submitButton(page)).toBeInViewport({ ratio: 1 });
  await press(page, "j", "?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Insert a step after");
  await expectAccessible(page);
  await press(page, "Escape");
  await expect(card(page, 2)).toBeFocused();
});
