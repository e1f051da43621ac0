// One worker, for one request at a time. A static host gives no shared memory through which to cancel a request,
// so a busy worker is ended, and another is started from the module that is already compiled.
import core from "built/core.wasm?url";
import whole from "built/whole.wasm?url";
import type { Build, Command, Ending, Engine, Progress, Report, Request } from "./protocol.ts";

export interface Listener {
  output(text: string): void;
  progress(progress: Progress): void;
}

const BEYOND_CORE: Command[] = ["formula", "explain", "emit"];
const compiling: Partial<Record<Build, Promise<Engine>>> = {};

/** A browser may let a busy worker run on for this long after it is ended. */
const LINGERING_MILLISECONDS = 2000;
let lingering = 0;

/** Whether ended workers may be piling up, as when one types in a hopeless model. */
export function isCrowded(): boolean {
  return lingering > 2;
}

async function compile(build: Build): Promise<Engine> {
  const address = { core, whole }[build];
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address}: ${response.status} ${response.statusText}`);
    return { build, compiled: await WebAssembly.compile(await response.arrayBuffer()) };
  } catch (error) {
    delete compiling[build];
    throw error;
  }
}

export class Lane {
  private worker: Worker | undefined;
  private build: Build = "core";

  /** The caller aborts one request before it makes the next. */
  async run(request: Request, signal: AbortSignal, listener: Listener): Promise<Ending> {
    const build = BEYOND_CORE.includes(request.command) ? "whole" : this.build;
    const engine = await (compiling[build] ??= compile(build));
    signal.throwIfAborted();
    const worker = (build === this.build && this.worker) || this.replace(engine);
    const listening = new AbortController();
    const options = { signal: listening.signal };
    return new Promise<Ending>((resolve, reject) => {
      const abandon = (): void => {
        listening.abort();
        lingering++;
        setTimeout(() => lingering--, LINGERING_MILLISECONDS);
        this.replace(engine);
        reject(signal.reason);
      };
      const fail = (event: ErrorEvent): void => {
        listening.abort();
        worker.terminate();
        this.worker = undefined;
        reject(new Error(event.message || "the engine's worker did not start"));
      };
      const receive = ({ data }: MessageEvent<Report>): void => {
        if ("output" in data) return listener.output(data.output);
        if ("progress" in data) return listener.progress(data.progress);
        listening.abort();
        if (data.ending.spent) this.replace(engine);
        resolve(data.ending);
      };
      signal.addEventListener("abort", abandon, options);
      worker.addEventListener("error", fail, options);
      worker.addEventListener("message", receive, options);
      worker.postMessage(request);
    });
  }

  private replace(engine: Engine): Worker {
    this.worker?.terminate();
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", () => {
      if (this.worker === worker) this.worker = undefined;
    });
    worker.postMessage(engine);
    this.build = engine.build;
    return (this.worker = worker);
  }
}
