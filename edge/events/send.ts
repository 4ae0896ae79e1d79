import { HOUR_MS } from "../../core/mod.ts";
import type { Receiver } from "../../core/policy/mod.ts";
import type { Environment } from "../context.ts";
import { type Event, Misconfigured, type Protocol, readVariable, type Source } from "./events.ts";
import { otlp } from "./otlp.ts";
import { slack } from "./slack.ts";
import { webhook } from "./webhook.ts";

export const PROTOCOLS: Record<Receiver["type"], Protocol> = { webhook, slack, otlp };
export const SEND_TIMEOUT_MS = 10_000;
const LONGEST_WAIT_MS = HOUR_MS;
const GONE = 410;

/** The receiver has dealt with the events, but for those that it `rejected`; or they must be sent again. */
export type Sent = { rejected: number } | { error: string; wait_ms?: number };

function waitAskedFor({ status, headers }: Response): number | undefined {
  if (status === GONE) return LONGEST_WAIT_MS;
  const text = headers.get("retry-after") ?? "";
  const wait_ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return wait_ms > 0 ? Math.min(wait_ms, LONGEST_WAIT_MS) : undefined;
}

function urlOf({ url_env }: Receiver, env: Environment): URL {
  const text = readVariable(env, url_env);
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Misconfigured(`The variable ${url_env} does not hold an http or https URL`);
}

/**
 * Makes one request. It never rejects, and its error quotes neither the URL, which may be a credential, nor the answer.
 */
export async function send(receiver: Receiver, events: Event[], source: Source, env: Environment): Promise<Sent> {
  const protocol = PROTOCOLS[receiver.type];
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), SEND_TIMEOUT_MS);
  try {
    const secret = receiver.secret_env && readVariable(env, receiver.secret_env);
    const { url, headers, body } = protocol.request(events, { ...source, url: urlOf(receiver, env), secret });
    const response = await fetch(url, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body,
      redirect: "manual",
      signal: controller.signal,
    });
    if (response.ok && protocol.countRejected) {
      return { rejected: Math.min(protocol.countRejected(await response.text()), events.length) };
    }
    await response.body?.cancel();
    if (response.ok) return { rejected: 0 };
    if (protocol.rejections.includes(response.status)) return { rejected: events.length };
    return { error: `The receiver answered with status ${response.status}`, wait_ms: waitAskedFor(response) };
  } catch (error) {
    if (error instanceof Misconfigured) return { error: error.message };
    return {
      error: controller.signal.aborted ? "The receiver did not answer in time" : "The receiver could not be reached",
    };
  } finally {
    clearTimeout(timer);
  }
}
