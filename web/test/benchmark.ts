// Prints the size of a first visit, and the time from the last key to the new answer.
import { launch, type User } from "./browser.ts";
import { weighFirstVisit } from "./weight.ts";

const ROUNDS = 20;
const BETWEEN_KEYS_MILLISECONDS = 150;

async function timeKey(user: User, key: string): Promise<number> {
  const timing = await user.page.evaluateHandle(() => ({
    milliseconds: new Promise<number>((resolve) => {
      let pressed = 0;
      addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { once: true, capture: true });
      const watcher = new MutationObserver(() => {
        if (!pressed || !document.querySelector("#answer[data-state=ready]")) return;
        watcher.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - pressed));
      });
      watcher.observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
    }),
  }));
  await user.page.waitForTimeout(BETWEEN_KEYS_MILLISECONDS);
  await user.page.keyboard.press(key);
  return timing.evaluate(({ milliseconds }) => milliseconds);
}

const site = await launch();
await site.visit(async (user) => {
  const sizes = [...(await weighFirstVisit(user)).values()];
  console.log(`fetched before the first answer: ${Math.round(sizes.reduce((a, b) => a + b) / 1000)} kB with gzip`);
  await user.page.getByRole("textbox", { name: "Model" }).press("ControlOrMeta+End");
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timeKey(user, round % 2 ? "Backspace" : "7"));
  times.sort((a, b) => a - b);
  console.log(
    `from a key to the answer: median ${times[ROUNDS / 2]?.toFixed()} ms, slowest ${times.at(-1)?.toFixed()} ms`,
  );
});
await site.close();
