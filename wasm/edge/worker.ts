/** Rowmill as a Cloudflare Worker. The platform serves the site's files before a request gets here. */
import { authorize, corsHeaders } from "./access.ts";
import { Job } from "./job.ts";
import { problemResponse, Refusal } from "./refusal.ts";

const HEADERS = { "cache-control": "no-store, no-transform", "x-content-type-options": "nosniff" };

async function route(request: Request, env: EdgeEnv, context: ExecutionContext): Promise<Response> {
  const method = new URL(request.url).pathname.slice(1);
  if (method !== "convert" && method !== "inspect") {
    throw new Refusal(404, "there is nothing at this path", "send a POST to /convert or /inspect");
  }
  if (request.method === "OPTIONS") return new Response(null, { status: 204 });
  if (request.method !== "POST") throw new Refusal(405, `/${method} takes no ${request.method}`, "send a POST");
  await authorize(request, env);
  const job = new Job(request, env);
  const answer = job.run(method);
  // Without this, a client that hangs up would end the request before its cleanup.
  context.waitUntil(Promise.allSettled([answer.then(({ sent }) => sent)]).then(() => job.end()));
  return (await answer).response;
}

export default {
  async fetch(request: Request, env: EdgeEnv, context: ExecutionContext): Promise<Response> {
    const response = await route(request, env, context).catch(problemResponse);
    for (const [name, value] of Object.entries({ ...HEADERS, ...corsHeaders(request, env.ROWMILL_ORIGINS) })) {
      response.headers.set(name, value);
    }
    return response;
  },
};
