// The open work, and what follows from each change to it: the model is described, and then the answer and the open
// view are worked out side by side, so that a hopeless count does not hold up its explanation.
import { showAnswer } from "./answer.ts";
import { byId, h, labelled, menu, put } from "./dom.ts";
import { Keeper } from "./drafts.ts";
import { Editor } from "./editor/editor.ts";
import { isCrowded } from "./engine/lane.ts";
import { INVALID } from "./engine/protocol.ts";
import { readDescription } from "./engine/replies.ts";
import { toast } from "./export.ts";
import { Form } from "./form.ts";
import { Outlet, Refusal, refuse, type Job } from "./outlet.ts";
import { MOST_SHOWN_BYTES, type Question } from "./question.ts";
import { buildTabs, selectTab, showControls, viewCalled } from "./tabs.ts";
import type { Options } from "./views/view.ts";
import { newWork, type Work } from "./work.ts";

const PAUSE_MILLISECONDS = { usual: 15, crowded: 400 };
const MEMORY_LIMITS = [64, 256, 512, 1024, 2048].map((size) => [`${size}`, `${size} MB`] as const);

export class Session {
  work = newWork("", "");
  readonly form = new Form(this.work, () => this.edited());
  private megabytes = "512";
  /** Null until the model as it stands has been described, and false if it has an error. */
  private question: Question | null | false = null;
  private pause = 0;
  private isSaved = true;
  private readonly keeper = new Keeper();
  private readonly exact = h("input", { type: "checkbox" });
  private readonly answer = new Outlet(byId("answer"), () => this.stop());
  private readonly view = new Outlet(byId("view-outlet"), () => this.stop());
  private readonly editor = new Editor(byId("editor"), (model) => {
    this.work.model = model;
    this.edited();
  });
  private readonly options: Options = {
    get: (name) => this.work.options.get(name) ?? "",
    set: (name, value) => {
      this.work.options.set(name, value);
      this.openView(this.work.view);
    },
  };

  constructor() {
    buildTabs((id) => this.openView(id));
    this.exact.addEventListener("change", () => {
      this.work.exact = this.exact.checked;
      this.save(false);
      this.askAgain();
    });
    const limit = menu(MEMORY_LIMITS, this.megabytes, (megabytes) => {
      this.megabytes = megabytes;
      this.askAgain();
    });
    put(
      byId("settings"),
      h("label", { class: "labelled" }, this.exact, "Ignore the modulus"),
      labelled("Memory limit", limit),
    );
  }

  /** `key` is that of its draft, if it has one. */
  open(work: Work, key = ""): void {
    this.work = work;
    this.keeper.open(work, key);
    this.editor.open(work.model);
    this.form.open(work);
    this.exact.checked = work.exact;
    byId("name").textContent = work.name;
    selectTab(viewCalled(work.view));
    showControls([]);
    this.save(false);
    this.askAgain();
  }

  private edited(): void {
    this.save(true);
    this.askAgain();
  }

  private save(edited: boolean): void {
    const wasSaved = this.isSaved;
    this.isSaved = this.keeper.save(this.work, edited) || (wasSaved && !edited);
    if (wasSaved && !this.isSaved) toast("The browser cannot keep this work. Copy a link to keep it yourself.");
  }

  private stop(): void {
    this.answer.stop();
    this.view.stop();
  }

  private askAgain(): void {
    this.question = null;
    this.answer.outdate();
    this.view.outdate();
    clearTimeout(this.pause);
    const pause = PAUSE_MILLISECONDS[isCrowded() ? "crowded" : "usual"];
    this.pause = window.setTimeout(() => void this.answer.start((job) => this.solve(job)), pause);
  }

  private async solve(job: Job): Promise<void> {
    this.showView();
    try {
      const question = await this.describe(job);
      this.editor.underline([], []);
      this.editor.underline([], await showAnswer(job, question));
    } catch (error) {
      if (error instanceof Refusal) this.editor.underline(error.status === INVALID ? [error.reason] : [], []);
      throw error;
    }
  }

  private async describe(job: Job): Promise<Question> {
    const { name, model, input, exact } = this.work;
    const base = { model, input: "", values: new Map(), exact, memoryBytes: Number(this.megabytes) * 2 ** 20 };
    try {
      const description = readDescription(
        (await job.ask({ ...base, command: "describe", mostBytes: MOST_SHOWN_BYTES })).output,
      );
      this.form.describe(description.parameters);
      const given = { values: this.form.values(), input: this.form.attached ?? (input.trim() && input) };
      this.question = { ...description, stem: name.replace(/[^\p{L}\p{N}]+/gu, "-"), base: { ...base, ...given } };
      this.showView();
      return this.question;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) {
        this.question = false;
        this.showView();
      }
      throw error;
    }
  }

  private openView(id: string): void {
    this.work.view = id;
    selectTab(viewCalled(id));
    this.save(false);
    this.showView();
  }

  private showView(): void {
    const { question, options } = this;
    const view = viewCalled(this.work.view);
    if (question !== null) showControls(question ? view.controls(question, options) : []);
    void this.view.start((job) => {
      if (question === null) return new Promise(() => {}); // it waits to be replaced, and can be stopped meanwhile
      return question ? view.show(job, question, options) : refuse("this needs a model without errors");
    });
  }
}
