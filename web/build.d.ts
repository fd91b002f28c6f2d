/** Constants that `scripts/build` defines. */

/** The classic script built from `wasm/client/worker.ts`. */
declare const WORKER_SOURCE: string;
/** The site's WebAssembly file and its script. Their names change with their content. */
declare const ENGINE_FILE: string;
declare const APP_FILE: string;
/** Every file of the site but the service worker, and a fingerprint of them all. */
declare const SITE_FILES: string[];
declare const RELEASE: string;
