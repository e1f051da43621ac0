// Serves web/dist on the loopback address, and drives it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";
import { preview } from "vite";
import { newWork, writeFragment, type Work } from "../src/work.ts";

export function pathOf(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** What the native command prints. */
export function command(words: string[], input = ""): string {
  return execFileSync(process.env.WAYS ?? pathOf("build/ways"), words, { input, encoding: "utf8", maxBuffer: 1 << 26 });
}

export async function launch() {
  // Under a folder, as on GitHub Pages.
  const server = await preview({ root: pathOf("web"), base: "/ways/", preview: { port: 0 }, logLevel: "warn" });
  const address = server.resolvedUrls?.local[0] ?? assert.fail("the server has no address");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  return {
    address,
    /** A browser profile of its own. `use` fails if the page throws, logs an error or asks another host. */
    async visit(use: (user: User) => Promise<void>, options: BrowserContextOptions = {}): Promise<void> {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions, ...options });
      const faults: string[] = [];
      context.on("weberror", (fault) => faults.push(fault.error().message));
      context.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
      context.on(
        "request",
        (asked) => asked.url().replace("blob:", "").startsWith(new URL(address).origin) || faults.push(asked.url()),
      );
      try {
        await use(new User(await context.newPage(), address));
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    },
    async close(): Promise<void> {
      await browser.close();
      await server.close();
    },
  };
}

export class User {
  readonly page: Page;
  readonly address: string;

  constructor(page: Page, address: string) {
    this.page = page;
    this.address = address;
  }

  async arrive(): Promise<void> {
    await this.page.goto(this.address);
  }

  async follow(model: string, values: Record<string, string> = {}, more: Partial<Work> = {}): Promise<void> {
    const work = { ...newWork("test", model), values: new Map(Object.entries(values)), ...more };
    await this.page.goto(`${this.address}#${writeFragment(work)}`);
    await this.page.waitForFunction(() => !location.hash);
  }

  async openExample(name: string): Promise<void> {
    await this.press("Examples");
    await this.page.click(`#gallery [data-name="${name}"]`);
  }

  async press(name: string, within = "body"): Promise<void> {
    await this.page.locator(within).getByRole("button", { name, exact: true }).first().click();
  }

  async write(model: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Model" }).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(model);
  }

  async set(label: string, value: string): Promise<void> {
    await this.page.getByRole("textbox", { name: label, exact: true }).fill(value);
  }

  /** The text of "#answer" or "#view-outlet", once it is no longer busy. */
  async settled(outlet: string, state = "ready"): Promise<string> {
    const found = await this.page.waitForSelector(`${outlet}[data-state]:not([data-state=busy])`, {
      state: "attached",
    });
    const text = (await found.textContent()) ?? "";
    assert.equal(await found.getAttribute("data-state"), state, text);
    return text;
  }

  async answer(): Promise<string> {
    await this.settled("#answer");
    return this.page.innerText("#answer output");
  }

  async view(title: string, state = "ready"): Promise<string> {
    await this.page.getByRole("tab", { name: title }).click();
    return this.settled("#view-outlet", state);
  }

  async copy(label: string, within = "body"): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(label, within);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async download(label = "Download"): Promise<string> {
    await this.settled("#view-outlet");
    const [saved] = await Promise.all([this.page.waitForEvent("download"), this.press(label, "#view-outlet")]);
    return readFile(await saved.path(), "utf8");
  }
}
