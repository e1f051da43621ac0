// Runs the engine. The first message is the compiled WebAssembly, and each later one is a request.
import core from "built/core.js";
import whole from "built/whole.js";
import { LIMIT, plainMessage, type Engine, type Message, type Report, type Request } from "./protocol.ts";

const OUTPUT = 0;
const WARNING = 1;
const PARTS = ["file", "text", "excerpt", "hint"] as const;
const MOST_KEPT_BYTES = 96 << 20;
const NEWLINE = 10;

function report(what: Report): void {
  postMessage(what);
}

/** The other side of engine/bridge.c, for one request at a time. */
class Host {
  fields: Uint8Array[] = [];
  warnings: Message[] = [];
  failure: Message | null = null;
  cutOff = false;
  private streams = false;
  private bytesLeft = 0;
  private linesLeft = 0;
  private pending = "";
  private message = plainMessage("");
  private part = 0;
  private readonly decoder = new TextDecoder();

  begin(request: Request): void {
    const { command, format, model, input, exact, memoryBytes, amount, seed, values } = request;
    const fields = [command, format, model, input, exact ? "1" : "", `${memoryBytes}`, amount, seed, ...values].flat();
    this.fields = fields.map((field) => (field instanceof Uint8Array ? field : new TextEncoder().encode(field)));
    this.warnings = [];
    this.failure = null;
    this.cutOff = false;
    this.streams = request.mostLines !== undefined;
    this.bytesLeft = request.mostBytes;
    this.linesLeft = request.mostLines ?? Infinity;
    this.pending = "";
  }

  write(channel: number, bytes: Uint8Array): boolean {
    if (channel !== OUTPUT) {
      this.message[PARTS[this.part++] ?? "hint"] = this.decoder.decode(bytes);
      return true;
    }
    this.bytesLeft -= bytes.length;
    this.cutOff = this.bytesLeft < 0 || this.linesLeft === 0;
    if (this.cutOff) return false;
    this.pending += this.decoder.decode(bytes);
    if (this.streams && bytes.at(-1) === NEWLINE) {
      this.linesLeft--;
      this.flush();
    }
    return true;
  }

  beginMessage(channel: number, line: number, column: number): void {
    this.message = { ...plainMessage(""), line, column };
    this.part = 0;
    if (channel === WARNING) this.warnings.push(this.message);
    else this.failure = this.message;
  }

  progress(phase: string, fraction: number, bytes: number): void {
    report({ progress: { phase, fraction, bytes } });
  }

  flush(): void {
    if (this.pending) report({ output: this.pending });
    this.pending = "";
  }
}

async function load({ build, compiled }: Engine): Promise<(request: Request) => void> {
  const host = new Host();
  let memory: WebAssembly.Memory | undefined;
  const engine = await { core, whole }[build]({
    host,
    instantiateWasm(imports, receive) {
      WebAssembly.instantiate(compiled, imports).then((instance) => {
        memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory);
        receive(instance);
      }, reportError);
    },
  });
  return (request) => {
    host.begin(request);
    try {
      const status = engine[`_run_${build}`]();
      if (!status) host.flush();
      const spent = (memory?.buffer.byteLength ?? 0) > MOST_KEPT_BYTES;
      report({ ending: { status, failure: host.failure, warnings: host.warnings, cutOff: host.cutOff, spent } });
    } catch (error) {
      const failure = plainMessage("the engine has stopped, most likely for lack of memory", String(error));
      report({ ending: { status: LIMIT, failure, warnings: [], cutOff: false, spent: true } });
    }
  };
}

let serving: Promise<(request: Request) => void> | undefined;
addEventListener("message", ({ data }: MessageEvent<Engine | Request>) => {
  if ("compiled" in data) serving = load(data);
  else serving?.then((serve) => serve(data)).catch(reportError);
});
