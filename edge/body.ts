import { type Limits, parseJson, stringifyJson } from "../core/mod.ts";
import { readValue } from "../core/value/mod.ts";
import type { EdgeContext } from "./context.ts";
import { Problem } from "./problem.ts";

/** What a request may hold around its arguments or result: names, a decision and its findings. */
const ENVELOPE: Limits = { max_bytes: 65_536, max_values: 4_096, max_depth: 1 };
/** Lets the envelope itself through, whatever the policy's limit on depth. */
const ENVELOPE_DEPTH = 4;

function bodyLimits({ max_bytes, max_values, max_depth }: Limits): Limits {
  return {
    max_bytes: max_bytes + ENVELOPE.max_bytes,
    max_values: max_values + ENVELOPE.max_values,
    max_depth: Math.max(max_depth + ENVELOPE.max_depth, ENVELOPE_DEPTH),
  };
}

/**
 * The request's body. It is read no further than the policy's `max_bytes` and room for an envelope.
 *
 * @throws {Problem} 413 past that.
 */
export async function readText(c: EdgeContext): Promise<string> {
  const { limits } = c.get("service").rulebook;
  const { max_bytes } = bodyLimits(limits);
  const tooLarge = () => new Problem(413, `The input has more than ${limits.max_bytes} bytes (max_bytes).`);
  const request = c.req.raw;
  const length = request.headers.get("content-length");
  if (Number(length) > max_bytes) throw tooLarge();
  let size = 0;
  try {
    if (length !== null || request.body === null) return await request.text();
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        size += chunk.length;
        if (size > max_bytes) throw tooLarge();
        controller.enqueue(chunk);
      },
    });
    return await new Response(request.body.pipeThrough(counter)).text();
  } catch {
    throw size > max_bytes ? tooLarge() : new Problem(400, "The body ended early.");
  }
}

/** The request's JSON object. The app answers 400 or 413 to what this throws. */
export async function readJson(c: EdgeContext): Promise<Record<string, unknown>> {
  const { limits } = c.get("service").rulebook;
  const text = await readText(c);
  if (text === "") throw new Problem(400, "The body is empty, and must be a JSON object.");
  const body = parseJson(text, bodyLimits(limits));
  if (typeof body !== "object" || body === null || Array.isArray(body)) {
    throw new Problem(400, "The body must be a JSON object.");
  }
  const fields = body as Record<string, unknown>;
  // The envelope's room is not the payload's to use.
  if (text.length > Math.min(limits.max_bytes / 3, limits.max_values)) {
    for (const name of ["args", "result", "error", "input"]) readValue(fields[name], undefined, limits);
  }
  return fields;
}

const JSON_HEADERS = { "content-type": "application/json", "cache-control": "no-store" };

/** Answers with JSON that is already text. */
export function jsonText(text: string, status = 200): Response {
  return new Response(text, { status, headers: JSON_HEADERS });
}

/** Answers with JSON in which big integers keep their digits. */
export function json(value: unknown, status = 200): Response {
  return jsonText(stringifyJson(value), status);
}
