// A field for each parameter, and the box for the input.
import { button, byId, h, labelled, put, textField } from "./dom.ts";
import type { Parameter } from "./engine/replies.ts";
import { toast } from "./export.ts";
import type { Work } from "./work.ts";

/** A longer file would make the box slow, so it is attached instead. */
const MOST_BOX_BYTES = 100_000;
const MOST_FILE_BYTES = 256 << 20;
const MOST_FIELDS = 60;

/** The engine reads other encodings too, so those files are given to it as they are. */
function asPlainText(bytes: Uint8Array): string | null {
  if (bytes.length > MOST_BOX_BYTES || bytes.includes(0)) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export class Form {
  /** A file that takes the place of the box. */
  attached: Uint8Array | null = null;
  private work: Work;
  private shown = "";
  private parameters: Parameter[] = [];
  private readonly edited: () => void;
  private readonly box = h("textarea", { rows: 7, wrap: "off", spellcheck: "false", "aria-label": "Input" });
  private readonly picker = h("input", { type: "file", hidden: true });

  constructor(work: Work, edited: () => void) {
    this.work = work;
    this.edited = edited;
    this.box.placeholder = "Paste the input here, or drop a file";
    this.box.addEventListener("input", () => this.setInput(this.box.value));
    this.box.addEventListener("paste", (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      if (pasted.length <= MOST_BOX_BYTES) return;
      event.preventDefault();
      void this.take(new File([pasted], "Pasted text"));
    });
    this.box.addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      void this.take(event.dataTransfer?.files[0]);
    });
    this.picker.addEventListener("change", () => void this.take(this.picker.files?.[0]));
    byId("open-file").addEventListener("click", () => this.picker.click());
    byId("open-file").after(this.picker);
  }

  open(work: Work): void {
    this.work = work;
    this.shown = "";
    this.showBox();
    this.describe([]);
  }

  /** Fields are left alone while the parameters stay the same, so that the one in use keeps its focus. */
  describe(parameters: Parameter[]): void {
    this.parameters = parameters;
    this.showInputSection();
    if (this.shown === JSON.stringify(parameters)) return;
    this.shown = JSON.stringify(parameters);
    const fields = parameters.filter(({ isArray }) => !isArray).slice(0, MOST_FIELDS);
    put(byId("fields"), ...fields.map((parameter) => this.field(parameter)));
    byId("values").hidden = fields.length === 0;
  }

  /** The values that the fields show, less the empty ones. */
  values(): Map<string, string> {
    const pairs = this.parameters.map(({ name, isArray }) => [name, isArray ? "" : this.work.values.get(name)]);
    return new Map(pairs.flatMap(([name = "", value]) => (value?.trim() ? [[name, value.trim()]] : [])));
  }

  private field({ name, isInput, hasDefault }: Parameter): HTMLElement {
    const change = (typed: string): void => {
      this.work.values.set(name, typed);
      this.edited();
    };
    const placeholder = hasDefault ? "default" : isInput ? "from input" : "needed";
    return labelled(name, textField(this.work.values.get(name) ?? "", change, { placeholder }));
  }

  private showInputSection(): void {
    const values = this.values();
    const isRead = this.parameters.some(({ name, isInput }) => isInput && !values.has(name));
    const hasInput = this.work.input !== "" || this.attached !== null;
    byId("input").hidden = !this.parameters.some(({ isInput }) => isInput);
    byId("input-remark").textContent = isRead ? "" : "not needed while the values are set";
    this.box.classList.toggle("idle", !hasInput && !this.parameters.some(({ isArray }) => isArray));
  }

  private showBox(): void {
    this.attached = null;
    this.box.value = this.work.input;
    put(byId("input-place"), this.box);
  }

  private setInput(text: string): void {
    this.work.input = text;
    this.edited();
  }

  private async take(file: File | undefined): Promise<void> {
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) return toast("That file is too large for a browser");
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = asPlainText(bytes);
    this.picker.value = "";
    if (text !== null) {
      this.setInput(text);
      return this.showBox();
    }
    const remove = button("Remove", () => {
      this.showBox();
      this.box.focus();
      this.edited();
    });
    const remark = h(
      "small",
      {},
      `${Math.ceil(file.size / 1000).toLocaleString("en")} kB, not kept in drafts or links`,
    );
    put(byId("input-place"), h("div", { class: "attached" }, h("p", {}, file.name, remark), remove));
    this.attached = bytes;
    this.edited();
  }
}
