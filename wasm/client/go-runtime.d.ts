/** The toolchain's wasm_exec.js, which the build wraps so that it touches no global. */
declare module "go-runtime" {
  export interface Go {
    importObject: WebAssembly.Imports;
    env: Record<string, string>;
    exit(code: number): void;
    run(instance: WebAssembly.Instance): Promise<void>;
  }
  export interface Timers {
    setTimeout(callback: () => void, delay: number): unknown;
    clearTimeout(timer: never): void;
  }
  export default function createGo(globals: object, fs: object, timers: Timers): Go;
}
