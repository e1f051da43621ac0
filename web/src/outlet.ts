// A place where the engine's results appear, with its progress and its refusals. It runs one task at a time, and
// what an outdated task shows goes nowhere.
import { button, capitalised, h, prose, put, type Child } from "./dom.ts";
import { reworded } from "./engine/hints.ts";
import { Lane } from "./engine/lane.ts";
import { INVALID, LIMIT, plainMessage, type Ending, type Message, type Progress } from "./engine/protocol.ts";
import type { Request } from "./engine/protocol.ts";

/** A quick task replaces the faded result without a flicker. After this long, progress is shown in its place. */
const PATIENCE_MILLISECONDS = 200;

export class Refusal extends Error {
  readonly reason: Message;
  readonly status: number;

  constructor(reason: Message, status: number) {
    super(reason.text);
    this.reason = reason;
    this.status = status;
  }
}

export function refuse(text: string, hint = ""): never {
  throw new Refusal(plainMessage(text, hint), LIMIT);
}

export interface Job {
  /** Throws a Refusal if the engine fails. `partial` is given the output so far, now and then. */
  ask(request: Request, partial?: (output: string) => void): Promise<Ending & { output: string }>;
  show(...children: Child[]): void;
}

export type Task = (job: Job) => Promise<void>;

export function notice(message: Message, kind: "error" | "warning" | "note"): HTMLElement {
  const { file, line, text, excerpt, hint } = message;
  const where = file === "model" || file === "input" ? `Line ${line} of the ${file}` : `The value of ${file}`;
  return h(
    "div",
    { class: `notice ${kind}` },
    h("p", { class: "what" }, ...prose(capitalised(text))),
    line > 0 && h("figure", {}, h("figcaption", {}, where), h("pre", {}, excerpt)),
    hint !== "" && h("p", { class: "hint" }, ...prose(capitalised(reworded(hint)))),
  );
}

export class Outlet {
  private readonly element: HTMLElement;
  private readonly result = h("div", { class: "result" });
  private readonly status = h("div", { class: "status" });
  private readonly phase = h("span", { class: "phase", "aria-live": "off" });
  private readonly bar = h("progress", { "aria-label": "Progress", "aria-live": "off" });
  private readonly working: HTMLElement;
  private readonly lane = new Lane();
  private running = new AbortController();
  private task: Task | undefined;
  private patience = 0;

  constructor(element: HTMLElement, stopAll: () => void) {
    this.element = element;
    this.working = h("div", { class: "working" }, this.phase, this.bar, button("Stop", stopAll, { class: "stop" }));
    put(element, this.status, this.result);
  }

  /** What is shown no longer answers what is asked. */
  outdate(): void {
    this.running.abort();
    this.running = new AbortController();
    this.task = undefined;
    this.result.inert = true;
    this.setState("busy");
    this.showProgress({ phase: "working", fraction: -1, bytes: 0 });
    this.patience ||= window.setTimeout(() => {
      if (this.result.inert) put(this.result);
      if (!this.working.isConnected) put(this.status, this.working);
      this.patience = 0;
    }, PATIENCE_MILLISECONDS);
  }

  async start(task: Task): Promise<void> {
    this.outdate();
    this.task = task;
    const { signal } = this.running;
    try {
      await task(this.job(signal));
      if (!signal.aborted) this.finish("ready", null);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal)
        this.finish("refused", notice(error.reason, error.status === INVALID ? "error" : "note"));
      else this.finish("refused", notice(plainMessage("something went wrong in the page", String(error)), "error"));
    }
  }

  stop(): void {
    const { task } = this;
    if (this.element.dataset.state !== "busy" || !task) return;
    this.running.abort();
    const hadFocus = this.working.contains(document.activeElement);
    const again = button("Run again", () => void this.start(task));
    this.finish("stopped", h("div", { class: "working" }, h("span", { class: "phase" }, "Stopped"), again));
    if (hadFocus) again.focus();
  }

  private job(signal: AbortSignal): Job {
    const show = (...children: Child[]): void => {
      if (signal.aborted) return;
      if (!this.working.isConnected) put(this.status);
      put(this.result, ...children);
      this.result.inert = false;
    };
    const ask: Job["ask"] = async (request, partial) => {
      let output = "";
      let drawing = 0;
      const ending = await this.lane.run(request, signal, {
        progress: (progress) => this.showProgress(progress),
        output(text) {
          output += text;
          drawing ||= window.setTimeout(() => {
            drawing = 0;
            partial?.(output);
          }, PATIENCE_MILLISECONDS / 2);
        },
      });
      clearTimeout(drawing);
      signal.throwIfAborted();
      if (!ending.failure || ending.cutOff) return { ...ending, output };
      if (output) partial?.(output);
      throw new Refusal(ending.failure, ending.status);
    };
    return { show, ask };
  }

  private showProgress({ phase, fraction, bytes }: Progress): void {
    const megabytes = Math.round(bytes / 2 ** 20);
    this.phase.textContent = capitalised(phase) + (megabytes ? ` · ${megabytes} MB` : "");
    if (fraction < 0) this.bar.removeAttribute("value");
    else this.bar.value = fraction;
  }

  private finish(state: string, status: Child): void {
    clearTimeout(this.patience);
    this.patience = 0;
    if (this.result.inert) put(this.result);
    put(this.status, status);
    this.setState(state);
  }

  private setState(state: string): void {
    this.element.dataset.state = state;
    this.element.ariaBusy = `${state === "busy"}`;
  }
}
