// The page against the native command.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { CONNECTIVES, CONSTANTS, FUNCTIONS, STATEMENTS } from "../src/editor/words.ts";
import kinds from "../src/examples.json" with { type: "json" };
import type { Example } from "../src/gallery.ts";
import { command, launch, pathOf } from "./browser.ts";
import { weighFirstVisit } from "./weight.ts";

const site = await launch();
after(site.close);

function assignments(values: Record<string, string> = {}): string[] {
  return Object.entries(values).map(([name, value]) => `${name}=${value}`);
}

test("it opens on an answer, after less than 1.5 MB", () =>
  site.visit(async (user) => {
    const sizes = await weighFirstVisit(user);
    assert.equal(await user.answer(), "41");
    assert.ok([...sizes.keys()].some((file) => file.endsWith(".wasm")));
    const bytes = [...sizes.values()].reduce((a, b) => a + b);
    assert.ok(bytes < 1_500_000, `${bytes} bytes`);
  }));

test("every example gives the command's answer, and opens on a view that applies", () =>
  site.visit(async (user) => {
    const examples = Object.values(kinds).flatMap((kind) => Object.entries<Example>(kind));
    await user.arrive();
    for (const [name, { values, input }] of examples) {
      await user.openExample(name);
      const expected = command(["solve", pathOf(`models/${name}.ways`), ...assignments(values)], input);
      assert.equal(await user.answer(), expected.trim(), name);
      await user.settled("#view-outlet");
    }
    const names = await user.page.locator("#gallery .card strong").allTextContents();
    assert.deepEqual(names.slice(0, 3), ["zoo", "lunch", "gift"]);
    assert.equal(names.length, examples.length);
    assert.ok((await user.page.locator("#gallery .card span").allTextContents()).every(Boolean));
  }));

test("large arithmetic, through GMP and FLINT, gives the command's answers", () =>
  site.visit(async (user) => {
    for (const model of [
      "board 8 by 1e18; tile 1 by 2; mod 2^63-25",
      "board 9 by 1e15; piece K attacks king; mod 1e18",
      "board 6 by 3000; tile 1 by 2",
      "board 12 by 12; piece m attacks wazir",
      'sequence 3000 of "HT"; weight 1/3 if x[i] == H else 2/3; average "H{9}"',
      'sequence 500 of "HT"; average "H{5}"; digits 300',
    ]) {
      await user.follow(model, {}, { view: "program" });
      await user.settled("#answer");
      assert.equal(await user.copy("Copy", "#answer"), command(["solve", "-e", model]).trim(), model);
    }
  }));

test("long formulas, with their factors, are the command's", () =>
  site.visit(async (user) => {
    for (const model of [
      "board 7 by n; piece m attacks wazir",
      "board 8 by n; tile 1 by 2",
      "sequence 6 of 0..n; require sum(x) == n; require x[i] <= x[i+1]",
      "sequence n of 0..1; require number(x, 2) % 105 == 0",
    ]) {
      await user.follow(model, {}, { view: "formula", options: new Map([["notation", "text"]]) });
      assert.equal(await user.download(), command(["formula", "-e", model]), model);
    }
  }));

test("a million digits are shortened on screen and whole when copied", () =>
  site.visit(async (user) => {
    const model = "sequence 2_100_000 of 1..3";
    await user.follow(model, {}, { view: "formula" });
    const whole = command(["count", "-e", model]).trim();
    assert.equal(await user.answer(), `${whole.slice(0, 30)}…${whole.slice(-30)}`);
    assert.match(await user.settled("#answer"), /1,001,955 digits/);
    assert.ok((await user.copy("Copy", "#answer")) === whole);
  }));

test("cases and ranges give a line each, and the modulus can be ignored", () =>
  site.visit(async (user) => {
    await user.follow("input t cases; input n; sequence n of 1..k; mod 7", { k: "2..3" }, { input: "2\n1 3" });
    await user.settled("#answer");
    assert.equal(await user.copy("Copy", "#answer"), "case 1 k=2 2\ncase 1 k=3 3\ncase 2 k=2 1\ncase 2 k=3 6\n");
    await user.page.getByLabel("Ignore the modulus").check();
    await user.settled("#answer");
    assert.match(await user.copy("Copy", "#answer"), /k=3 27\n$/);
  }));

test("input is pasted, or comes from a file of any size and encoding", () =>
  site.visit(async (user) => {
    await user.arrive();
    await user.openExample("gift");
    await user.set("Input", "2 2\nBS\nEX");
    assert.equal(await user.answer(), "5");
    await user.set("Input", "2 2\nBS\nEQ");
    assert.match(await user.settled("#answer", "refused"), /Q cannot stand in row 2.*Line 3 of the input/);
    const large = `600 600\n${`${"B".repeat(600)}\n`.repeat(599)}${"E".repeat(599)}X\n`;
    const files = [
      ["1 3\nEEX", "utf8"],
      ["\ufeff1 4\r\nEEEX", "utf16le"],
      [large, "utf8"],
    ] as const;
    for (const [text, encoding] of files) {
      await user.page.setInputFiles("[type=file]", {
        name: "map",
        mimeType: "text/plain",
        buffer: Buffer.from(text, encoding),
      });
      await user.page
        .locator("#answer output")
        .getByText(command(["count", "gift"], text).trim(), { exact: true })
        .waitFor();
    }
  }));

test("each word that the editor offers is in the manual", () => {
  const pages = ["language", "graphs", "connectivity", "symmetry"];
  const manual = pages.map((page) => readFileSync(pathOf(`docs/${page}.md`), "utf8")).join("");
  const code =
    manual
      .replace(/```[^]*?```/g, "")
      .match(/`[^`]+`/g)
      ?.join("") ?? "";
  const words = [...Object.keys(STATEMENTS), ...Object.keys(FUNCTIONS), ...CONNECTIVES, ...CONSTANTS];
  assert.deepEqual(
    words.filter((word) => !new RegExp(`\\b${word}\\b`).test(code)),
    [],
  );
});
