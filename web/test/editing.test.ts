// Typing, stopping, and keeping one's work.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, User } from "./browser.ts";

const site = await launch();
after(site.close);

const HOPELESS = "board 40 by 40; piece N attacks knight, queen";

test("an error is underlined in place, with its hint, until it is mended", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.arrive();
    await user.write('sequence 3 of "𝒂𝒃"; forbit x[i] == x[i+1]');
    assert.match(await user.settled("#answer", "refused"), /Line 1 of the model.*Did you mean forbid/s);
    assert.equal(await page.innerText(".cm-lintRange-error"), "forbit");
    await page.hover(".cm-lintRange-error");
    assert.match(await page.innerText(".cm-tooltip-lint"), /Did you mean forbid/);
    assert.match(await user.settled("#view-outlet", "refused"), /without errors/);
    await user.write("sequence m of 5");
    assert.match(await user.settled("#answer", "refused"), /m needs a value/);
    await user.set("m", "3");
    assert.equal(await user.answer(), "1");
    assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
    assert.equal(await page.innerText(".cm-lintRange-warning"), "5");
  }));

test("the keyboard alone completes a word, sets a value and changes the view", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.follow("sequence n of 0..1\n", { n: "2" });
    await user.answer();
    await page.focus("#share");
    for (const key of ["Tab", "ControlOrMeta+End", ..."forb"]) await page.keyboard.press(key);
    await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: "forbid" }).waitFor();
    await page.waitForTimeout(150); // CodeMirror takes an Enter that comes at once for a new line
    for (const key of ["Enter", ...'"11"', "Tab", "5"]) await page.keyboard.press(key);
    assert.equal(await user.answer(), "13");
    assert.deepEqual(await page.locator("#editor .keyword").allTextContents(), ["sequence", "forbid"]);
    await page.getByRole("tab", { selected: true }).press("ArrowRight");
    assert.match(await user.settled("#view-outlet"), /Count for each n/);
  }));

test("a hopeless model shows progress and no old answer, and can be stopped or replaced", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.arrive();
    await user.answer();
    await user.write(HOPELESS);
    assert.equal(await page.locator("#answer .result:not([inert]) output").count(), 0);
    await page.locator("#answer .phase", { hasText: "MB" }).waitFor();
    assert.equal(await page.locator(".outlet .result > *").count(), 0);
    await user.press("Stop", "#answer");
    assert.match(await user.settled("#answer", "stopped"), /^Stopped/);
    await user.settled("#view-outlet", "stopped");
    await user.press("Run again", "#answer");
    await page.locator("#answer progress").waitFor();
    await user.write("sequence 5 of 0..1");
    assert.equal(await user.answer(), "32");
  }));

test("the memory limit ends a count, and the next one works", () =>
  site.visit(async (user) => {
    await user.follow("sequence 1 of 0..1", {}, { view: "formula" });
    await user.page.getByLabel("Memory limit").selectOption("64");
    await user.write(HOPELESS);
    assert.match(await user.settled("#answer", "refused"), /64.*raise the memory limit/s);
    await user.write("sequence 4 of 1..3");
    assert.equal(await user.answer(), "81");
  }));

test("a link holds the model, its values, its input and the view", () =>
  site.visit(async (user) => {
    await user.follow("input 길이; sequence 길이 of 1..k", { k: "2" }, { input: "3" });
    await user.set("k", "5");
    await user.view("Program");
    await user.page.getByLabel("Python").check();
    const link = await user.copy("Copy link");
    await site.visit(async (friend) => {
      await friend.page.goto(link);
      assert.equal(await friend.answer(), "125");
      assert.match(await friend.settled("#view-outlet"), /def |print\(/);
      await friend.page.goto(link.slice(0, -20));
      await friend.page.getByText("That link is damaged").waitFor();
      assert.equal(await friend.answer(), "125");
    });
  }));

test("work survives a reload, an example, a link and another tab", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.arrive();
    await user.write("sequence n of 1..7");
    await user.set("n", "2");
    await user.view("Terms");
    await page.reload();
    assert.equal(await user.answer(), "49");
    assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Terms");

    const otherTab = new User(await page.context().newPage(), site.address);
    await otherTab.arrive();
    await otherTab.write("sequence n of 1..8");
    await otherTab.page.close();
    await user.set("n", "3");

    await user.openExample("zoo");
    assert.equal(await user.answer(), "41");
    await user.follow("sequence 1 of 1..9");
    assert.equal(await user.answer(), "9");
    for (const [model, answer] of [
      ["1..8", "64"],
      ["1..7", "343"],
    ] as const) {
      await user.press("Drafts");
      assert.equal(await page.locator(".draft").count(), 2);
      await page.locator(".draft .card", { hasText: model }).click();
      assert.equal(await user.answer(), answer);
    }
  }));

test("the reference is the manual, and its links stay inside it", () =>
  site.visit(async (user) => {
    const reference = user.page.locator("#reference");
    await user.arrive();
    await user.press("Reference");
    await reference.getByRole("link", { name: "Symmetry" }).first().click();
    await reference.getByRole("heading", { name: "Up to" }).waitFor();
    await user.page.keyboard.press("Escape");
    assert.equal(await reference.isVisible(), false);
  }));
