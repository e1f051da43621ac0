// Copying and downloading.
import { button, byId, h } from "./dom.ts";

const TOAST_MILLISECONDS = 4000;
const KEPT_MILLISECONDS = 60_000;
let fading = 0;

export function toast(sentence: string): void {
  const place = byId("toast");
  place.textContent = sentence;
  clearTimeout(fading);
  fading = window.setTimeout(() => (place.textContent = ""), TOAST_MILLISECONDS);
}

export async function copy(text: string, confirmation = "Copied"): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
    return true;
  } catch {
    toast("The browser does not let this page copy");
    return false;
  }
}

export function download(fileName: string, text: string): void {
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href: address, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEPT_MILLISECONDS);
}

export function exportButtons(fileName: string, text: string, ...more: HTMLElement[]): HTMLElement {
  const copying = button("Copy", () => void copy(text));
  const saving = button("Download", () => download(fileName, text), { title: fileName });
  return h("div", { class: "exports" }, ...more, copying, saving);
}

export function drawingButton(label: string, fileName: string, drawing: SVGElement): HTMLElement {
  return button(label, () => download(fileName, new XMLSerializer().serializeToString(drawing)));
}
