// A Vite plugin that adds what is inside the engine to the licences of the bundled packages.
import { appendFileSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

export const LICENCES = "licences.txt";

const LIBRARIES = "../build-web/libraries";
const OTHERS = {
  ways: "../LICENSE",
  "GMP and MPFR, linked into the engine, which `scripts/playground` builds anew from source": `${LIBRARIES}/gmp/COPYING.LESSERv3`,
  "The GNU General Public License, to which that one adds": `${LIBRARIES}/gmp/COPYINGv3`,
  "FLINT, linked in the same way": `${LIBRARIES}/flint/LICENSE`,
  Inter: "node_modules/@fontsource-variable/inter/LICENSE",
  "JetBrains Mono": "node_modules/@fontsource-variable/jetbrains-mono/LICENSE",
};

export const licences: Plugin = {
  name: "licences",
  apply: "build",
  writeBundle({ dir }) {
    for (const [name, file] of Object.entries(OTHERS))
      appendFileSync(`${dir}/${LICENCES}`, `\n## ${name}\n\n${readFileSync(new URL(file, import.meta.url), "utf8")}`);
  },
};
