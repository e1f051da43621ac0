// What engine/build.py makes.
declare module "built/engine.js" {
  export default function start(options: {
    host: object;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<{ _playground_run(): number }>;
}
