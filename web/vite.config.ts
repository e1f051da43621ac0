import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { LICENCES, licences } from "./licences.ts";
import { manual } from "./manual.ts";

/** KaTeX lists each font three times, and every browser that runs the page reads the first. */
const onlyWoff2: Plugin = {
  name: "only-woff2",
  enforce: "pre",
  transform: (code, id) =>
    id.endsWith("katex.min.css") ? code.replace(/,url\([^)]*\.(woff|ttf)\) format\([^)]*\)/g, "") : null,
};

export default defineConfig({
  base: "./",
  plugins: [licences, manual, onlyWoff2],
  resolve: { alias: { built: fileURLToPath(new URL("../build-web", import.meta.url)) } },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    rolldownOptions: { checks: { pluginTimings: false } },
    reportCompressedSize: false,
    license: { fileName: LICENCES },
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
