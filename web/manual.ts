// A Vite plugin that makes the manual's pages on the language into the module "virtual:manual".
import { readFileSync } from "node:fs";
import { Marked } from "marked";
import type { Plugin } from "vite";

const PAGES = ["language", "graphs", "connectivity", "symmetry"];
const MODULE = "virtual:manual";

function convert(name: string) {
  const source = readFileSync(new URL(`../docs/${name}.md`, import.meta.url), "utf8");
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        const id = text
          .toLowerCase()
          .replaceAll(" ", "-")
          .replace(/[^\w-]/g, "");
        return depth === 1 ? "" : `<h${depth + 1} id="manual-${id}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
      },
      // A link to a page that is not bundled becomes plain text.
      link({ href, tokens }) {
        const [file, heading = ""] = href.split("#");
        const page = file?.replace(/\.md$/, "") || name;
        const text = this.parser.parseInline(tokens);
        return PAGES.includes(page) ? `<a href="#" data-page="${page}" data-heading="${heading}">${text}</a>` : text;
      },
      image: () => "",
    },
  });
  return { name, title: /^# (.*)/.exec(source)?.[1] ?? name, html: marked.parse(source, { async: false }) };
}

export const manual: Plugin = {
  name: "manual",
  resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
  load: (id) => (id === `\0${MODULE}` ? `export default ${JSON.stringify(PAGES.map(convert))}` : null),
};
