// Each view, and what it lets one take away.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { command, launch } from "./browser.ts";

const site = await launch();
after(site.close);

const ZOO = "input n; board 2 by n; piece lion attacks wazir";
const VIEWS = ["Pictures", "Terms", "Formula", "Explanation", "Program"];

function ofZoo(verb: string, ...more: string[]): string {
  return command([verb, "-e", ZOO, ...more]);
}

test("pictures: random, in order, by rank and the best", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.follow(ZOO, { n: "4" });
    const first = await user.download();
    assert.equal(first, ofZoo("sample", "n=4", "--draws=6", "--seed=1", "--format=svg"));
    await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".paper img")?.naturalWidth);
    await user.press("Shuffle");
    assert.notEqual(await user.download(), first);
    await page.getByLabel("In order").check();
    assert.equal(await user.download(), ofZoo("list", "n=4", "--limit=6", "--format=svg"));
    await page.getByLabel("By rank").check();
    await user.set("Rank", "40");
    assert.equal(await user.download(), ofZoo("unrank", "n=4", "--rank=40", "--format=svg"));
    await user.set("Rank", "41");
    await user.settled("#view-outlet", "refused");
    await page.getByLabel("The best").check();
    assert.match(await user.settled("#view-outlet", "refused"), /maximize/);
    await user.write(`${ZOO}; maximize count(lion)`);
    assert.equal(
      await user.download(),
      command(["solve", "-e", `${ZOO}; maximize count(lion)`, "n=4", "--show", "--format=svg"]),
    );
  }));

test("terms: a table and a plot, even of an endless range", () =>
  site.visit(async (user) => {
    await user.follow(ZOO, { n: "4" }, { view: "terms" });
    assert.equal(await user.download(), ofZoo("count", "n=1..10"));
    assert.equal(await user.page.locator(".plot circle").count(), 10);
    assert.match(await user.download("Save plot"), /^<svg xmlns.*logarithmic/);
    await user.set("Range of n", "1..");
    assert.match(await user.settled("#view-outlet"), /Only the first 500/);
  }));

test("the formula is typeset, and comes in other notations", () =>
  site.visit(async (user) => {
    await user.follow(ZOO, { n: "4" }, { view: "formula" });
    assert.equal(await user.download(), ofZoo("formula", "--format=latex"));
    assert.match(await user.page.innerText(".formulas dd .katex-html"), /^a\s*n[\s\u200b]*=\s*2\s*a/);
    assert.equal(await user.page.locator(".katex-error").count(), 0);
    await user.page.getByLabel("Notation").selectOption("gp");
    assert.equal(await user.download(), ofZoo("formula", "--format=gp"));
  }));

test("the explanation has a diagram, and a table that fills step by step", () =>
  site.visit(async (user) => {
    const { page } = user;
    await user.follow(ZOO, { n: "4" });
    assert.match(await user.view("Explanation"), /dp\[k\]/);
    assert.equal(await page.locator(".diagram rect").count(), 3);
    assert.equal(await page.locator(".diagram > path").count(), 7);
    const unfilled = await page.locator(".unfilled").count();
    await user.press("Step");
    assert.equal(await page.locator(".unfilled").count(), unfilled - 1);
    assert.match(await page.innerText(".sum"), /1 \+ 1 = 2$/);
    assert.equal(await page.locator(".source").count(), 2);
    await page.getByLabel("Cells filled").press("End");
    assert.equal(await page.locator(".unfilled").count(), 0);
    assert.match(await user.download(), /^# /);
    await user.openExample("knapsack");
    await user.view("Explanation");
    await page.getByLabel("Cells filled").first().press("End");
    assert.match(await page.innerText(".sum"), /^answer = max\(.*\) = \d+$/);
  }));

test("the program is in C, C++ or Python, and reads the length", () =>
  site.visit(async (user) => {
    await user.follow(ZOO, { n: "4" }, { view: "program" });
    for (const [label, language] of [
      ["C++", "cpp"],
      ["C", "c"],
      ["Python", "python"],
    ] as const) {
      await user.page.getByLabel(label, { exact: true }).check();
      await user.settled("#view-outlet");
      const [shown, expected] = [await user.copy("Copy", "#view-outlet"), ofZoo("emit", "--lang", language)];
      assert.equal(shown, expected.replace(" for -e", " for model"));
      assert.equal(await user.page.textContent(".listing"), shown);
    }
  }));

test("a view that does not apply says why", () =>
  site.visit(async (user) => {
    await user.follow("sequence 6 of 0..1; wrap; up to rotation");
    assert.equal(await user.answer(), "14");
    for (const title of ["Pictures", "Terms", "Formula"])
      assert.match(await user.view(title, "refused"), /integer|up to/, title);
  }));

test("a model's text, names and input stay text", () =>
  site.visit(async (user) => {
    const { page } = user;
    const markup = "<b id=made>&amp;</b>";
    const check = async (): Promise<void> => assert.equal(await page.locator("#made, main b, dialog b").count(), 0);
    await user.follow(`# ${markup}\nsequence n of "<b>&/'"\nforbid "\\<b\\>"`, { n: "3" }, { name: markup });
    for (const title of VIEWS) await user.view(title).then(check);
    await user.write(`sequence 1 of 0..1; forbid 1; maximize 1; otherwise "${markup}"`);
    assert.equal(await user.answer(), markup);
    await user.write(`sequence 1 of 0..1; ${markup}`);
    assert.ok((await user.settled("#answer", "refused")).includes(markup));
    await user.press("Drafts");
    await check();
    await user.press("Close", "#drafts");
    await user.follow("input g as graph; graph g of 0..1", {}, { input: `"<b>",a\na,"&"` });
    const words = await page.evaluate(
      (drawing) => {
        const parsed = new DOMParser().parseFromString(drawing, "image/svg+xml");
        return parsed.querySelector("b, parsererror") ? "" : parsed.documentElement.textContent;
      },
      await user.download(),
    );
    assert.match(words ?? "", /<b>/);
  }));

test("on a phone, no view is wider than the screen", () =>
  site.visit(
    async (user) => {
      await user.arrive();
      for (const title of VIEWS) {
        await user.view(title);
        assert.ok((await user.page.evaluate(() => document.documentElement.scrollWidth)) <= 360, title);
      }
    },
    { viewport: { width: 360, height: 740 }, isMobile: true },
  ));
