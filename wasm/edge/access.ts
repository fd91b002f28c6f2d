import { Refusal } from "./refusal.ts";

/** Demands the bearer token, unless none is set and the Worker is public. Digests are compared, so that not even its length shows. */
export async function authorize(request: Request, env: EdgeEnv): Promise<void> {
  const token = env.ROWMILL_TOKEN;
  if (token === undefined) {
    if (!/^(|false|no|off|0)$/i.test(String(env.ROWMILL_PUBLIC ?? "").trim())) return;
    const remedy = "its owner sets the secret ROWMILL_TOKEN, or ROWMILL_PUBLIC to true to let anyone convert";
    throw new Refusal(403, "this Worker converts for nobody yet", remedy);
  }
  const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const digest = (text: string) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  if (given && crypto.subtle.timingSafeEqual(await digest(given), await digest(token.trim()))) return;
  throw new Refusal(401, "the bearer token is missing or wrong", "send it as Authorization: Bearer TOKEN");
}

/** Returns the CORS headers for a request. `origins` is a list with commas, or "*". */
export function corsHeaders(request: Request, origins: string | undefined): Record<string, string> {
  if (!origins) return {};
  const origin = request.headers.get("origin");
  const allowed = origins.split(/[\s,]+/).find((listed) => listed === "*" || listed === origin);
  if (!allowed) return { vary: "origin" };
  return {
    vary: "origin",
    "access-control-allow-origin": allowed,
    ...(request.method === "OPTIONS"
      ? {
          "access-control-allow-methods": "POST",
          "access-control-allow-headers": "authorization, content-type, content-encoding",
          "access-control-max-age": "7200",
        }
      : { "access-control-expose-headers": "*" }),
  };
}
