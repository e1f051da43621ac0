import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { pathOf, type User } from "./browser.ts";

/** All that is fetched until the first answer and its pictures are shown, in bytes after gzip. */
export async function weighFirstVisit(user: User): Promise<Map<string, number>> {
  const files = new Set<string>();
  user.page.context().on("request", (asked) => {
    if (asked.url().startsWith(user.address)) files.add(asked.url().slice(user.address.length) || "index.html");
  });
  await user.arrive();
  await user.answer();
  await user.settled("#view-outlet");
  return new Map([...files].map((file) => [file, gzipSync(readFileSync(pathOf(`web/dist/${file}`))).length]));
}
