/**
 * Keeps one release of the site, whole. A new release is stored beside it, and
 * takes over only once every tab of the old one has closed.
 */
const worker = self as unknown as ServiceWorkerGlobalScope;
const { scope } = worker.registration;
/** Caches belong to the origin, which may hold other copies of the site. */
const PREFIX = `rowmill ${scope} `;
const CACHE = PREFIX + RELEASE;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(
      SITE_FILES.map((name) => new Request(name, { cache: name.includes("-") ? "default" : "reload" })),
    );
    const page = await (await cache.match("index.html"))?.text();
    if (!page?.includes(APP_FILE)) throw new Error("the host is between two releases");
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const name = new URL(request.url).pathname.slice(new URL(scope).pathname.length) || "index.html";
  const kept = await caches.match(name, { cacheName: CACHE });
  // A host may have redirected index.html, and a navigation refuses such a response.
  return kept?.redirected ? new Response(kept.body, kept) : (kept ?? fetch(request));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(scope)) event.respondWith(answer(event.request));
});

export {};
