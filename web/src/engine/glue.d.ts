// What engine/build.py makes. Each has only the entry that is named after it.
declare module "built/*.js" {
  export default function start(options: {
    host: object;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Record<`_run_${"core" | "whole"}`, () => number>>;
}
