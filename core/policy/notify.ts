import type { ListSchema, StringSchema } from "./schema.ts";

const EVENTS = {
  hold: "A call starts to wait for a person.",
  deny: "A call, turn or result is denied.",
  decision: "Every decision.",
  budget: "A call is denied because a budget is spent.",
  admin: "A freeze, an answer, a reset, or a change of keys or policy.",
} as const;

export type EventName = keyof typeof EVENTS;

/** Where the service sends events. */
export interface Receiver {
  type: "webhook" | "slack" | "otlp";
  /** The environment variable that holds its URL. */
  url_env: string;
  /** The variable that holds a webhook's signing secret, or the headers for OTLP. */
  secret_env?: string;
  events?: readonly EventName[];
}

export const DEFAULT_EVENTS: Record<Receiver["type"], readonly EventName[]> = {
  webhook: ["hold", "deny", "budget", "admin"],
  slack: ["hold"],
  otlp: ["decision", "admin"],
};

/** Names a receiver's cursor, so that a change of its events or secret keeps its place. */
export function receiverName({ type, url_env }: Pick<Receiver, "type" | "url_env">): string {
  return `${type}:${url_env}`;
}

/** The name of an environment variable whose value is sent to another server. */
export function variableName(description: string, example: string): StringSchema {
  return {
    type: "string",
    description,
    example,
    refine(name, report): void {
      if (!/^[A-Z_][A-Z\d_]*$/.test(name)) {
        report("invalid-name", [], `Expected a variable's name in capitals, such as ${example}, not its value.`);
      } else if (name === "TOLLGATE_ADMIN_KEY" || name === "TOLLGATE_SEALING_KEY") {
        report("invalid-name", [], "This key is never sent to a server. Give it a token of its own.");
      }
    },
  };
}

export const NOTIFY: ListSchema = {
  type: "list",
  description: "Where the service sends events: in order, at least once, and with no argument values.",
  mayBeEmpty: true,
  example: [{ type: "slack", url_env: "SLACK_WEBHOOK_URL" }],
  items: {
    type: "object",
    required: ["type", "url_env"],
    properties: {
      type: {
        type: "string",
        description: "The receiver's protocol.",
        choices: {
          webhook: "Standard Webhooks.",
          slack: "A Slack incoming webhook.",
          otlp: "OpenTelemetry spans, over OTLP/HTTP with JSON.",
        },
      },
      url_env: variableName("The environment variable that holds the receiver's URL.", "EVENTS_URL"),
      secret_env: variableName(
        "The variable that holds a webhook's whsec_ secret, or for OTLP a bearer token or name=value headers.",
        "EVENTS_SECRET",
      ),
      events: {
        type: "list",
        description: "Defaults to hold for Slack, decision and admin for OTLP, and all but decision for a webhook.",
        items: { type: "string", choices: EVENTS },
      },
    },
    refine({ type, secret_env }, report): void {
      if (type !== "slack" || secret_env === undefined) return;
      report("conflicting-keys", ["secret_env"], "Slack takes no secret: its URL is the credential.", { on_key: true });
    },
  },
  refine(receivers, report): void {
    const names = (receivers as (Receiver | undefined)[]).map((each) => each?.url_env && receiverName(each));
    names.forEach((name, index) => {
      if (!name || names.indexOf(name) === index) return;
      report("conflicting-keys", [index, "url_env"], "This receiver is already listed. Give one entry all its events.");
    });
  },
};
