import { Buffer } from "node:buffer";
import { type Limits, parseJson, stringifyJson } from "../core/mod.ts";
import { readValue } from "../core/value/mod.ts";
import type { Body, EdgeContext } from "./context.ts";
import { Problem } from "./problem.ts";
import { SMALL_BODY_BYTES, type Turns } from "./turns.ts";

/** What a request may hold around its arguments or result: names, a decision and its findings. */
const ENVELOPE: Limits = { max_bytes: 65_536, max_values: 4_096, max_depth: 1 };
/** Lets the envelope itself through, whatever the policy's limit on depth. */
const ENVELOPE_DEPTH = 4;

function bodyLimits({ max_bytes, max_values, max_depth, ...rest }: Limits): Limits {
  return {
    ...rest,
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
  const limits = c.get("limits");
  const { max_bytes } = bodyLimits(limits);
  const request = c.req.raw;
  const length = request.headers.get("content-length");
  const body = c.get("body") ?? { chunks: [], size: Number(length) };
  c.set("body", body);
  const { turns } = c.get("service");
  try {
    if (length === null && request.body !== null) await readChunks(request.body, body, max_bytes, turns);
    else if (body.size <= max_bytes) {
      if (turns && body.size > SMALL_BODY_BYTES) await turns.take(body);
      body.text ??= await request.text();
    }
  } catch {
    throw new Problem(400, "The body ended early.");
  }
  if (body.size <= max_bytes) return body.text!;
  throw new Problem(413, `The input has more than ${limits.max_bytes} bytes (max_bytes).`);
}

async function readChunks(
  stream: ReadableStream<Uint8Array>,
  body: Body,
  max_bytes: number,
  turns?: Turns,
): Promise<void> {
  body.reader ??= stream.getReader();
  while (body.text === undefined && body.size <= max_bytes) {
    const { done, value } = await body.reader.read();
    if (done) body.text = new TextDecoder().decode(Buffer.concat(body.chunks.splice(0)));
    else body.chunks.push(value);
    body.size += value?.length ?? 0;
    if (turns && body.size > SMALL_BODY_BYTES) await turns.take(body);
  }
}

/** The request's JSON object, which is empty if the body is. The app answers 400 or 413 to what this throws. */
export async function readJson(c: EdgeContext): Promise<Record<string, unknown>> {
  const limits = c.get("limits");
  const text = await readText(c);
  const body = c.get("body")!;
  const parsed = body.fields ?? (text === "" ? {} : parseJson(text, bodyLimits(limits)));
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) {
    throw new Problem(400, "The body must be a JSON object.");
  }
  const fields = parsed as Record<string, unknown>;
  if (body.fields || text.length > Math.min(limits.max_bytes / 3, limits.max_values)) {
    // Redaction needs the memory that the text takes.
    Object.assign(body, { fields, text: "" });
    // The envelope's room is not the payload's to use.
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

export function noContent(): Response {
  return new Response(null, { status: 204 });
}
