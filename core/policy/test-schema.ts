import { CONTEXT_RULE, isContext } from "../caller.ts";
import type { Charge, DecisionAction, ToolCall, Turn } from "../records.ts";
import type { Report } from "./diagnostic.ts";
import { readTime, TIME_RULE } from "./event-time.ts";
import { amount } from "./fields.ts";
import type { ListSchema, ObjectSchema, Schema } from "./schema.ts";

/** Something that happened in a session: a call, with its result or error if it ran; a turn; or a charge. */
export type SessionEvent = (ToolCall & { result?: unknown; error?: unknown }) | Turn | Charge;

/** Whether an event says that money was spent, as on a model's reply. */
export function isCharge(event: object): event is Charge {
  return !("tool" in event || "input" in event) && ("cost" in event || "model" in event);
}

/** When an event of a test happens, as an ISO time. Without it, when the one before it did. */
interface Timed {
  at?: string;
}

/** What a test expects. Whatever it leaves out is not compared. */
export interface Expectation {
  action?: DecisionAction;
  allowed?: boolean;
  reason_codes?: readonly string[];
  /** The `id` of an entry that has a finding. */
  policy_id?: string;
  result?: unknown;
  error?: unknown;
}

/** One entry of a document's `tests`. */
export interface PolicyTest {
  name: string;
  before?: readonly (SessionEvent & Timed)[];
  call: ToolCall & Timed;
  result?: unknown;
  error?: unknown;
  expect: Expectation;
}

const json = (description: string): Schema => ({ type: "json", description });

const CALL: ObjectSchema["properties"] = {
  tool: { type: "string", role: "tool-name", description: "The tool's name.", example: "tool_name" },
  args: json("The arguments."),
  agent: { type: "string", description: "The agent's name.", default: "unknown" },
  session: { type: "string", description: "The session's name.", default: "default" },
  user: { type: "string", description: "The person for whom the agent acts." },
  server: { type: "string", description: "The server that the tool is on." },
  context: {
    type: "map",
    description: "What the host says about the call, for conditions to read.",
    keys: { type: "string" },
    values: { type: "json" },
    mayBeEmpty: true,
    example: { role: "billing" },
    refine(context, report): void {
      if (!isContext(context)) report("invalid-test", [], `Expected ${CONTEXT_RULE}.`);
    },
  },
  at: {
    type: "string",
    description: "When it happens, as an ISO time. Without it, when the event before it did, or now.",
    example: "2030-01-31T09:00:00Z",
    refine(at, report): void {
      if (readTime(at) !== undefined) return;
      const inUtc = `${at}Z`;
      report("invalid-test", [], `${TIME_RULE}.`, readTime(inUtc) ? { fix: { action: "replace", value: inUtc } } : {});
    },
  },
};

const OUTCOME = { result: json("What the tool returns."), error: json("What the tool throws.") };

const tokens = (description: string): Schema => ({ type: "integer", description, minimum: 0 });

const CHARGE: ObjectSchema["properties"] = {
  cost: amount("Money already spent, which makes this entry a charge."),
  model: { type: "string", description: "A model whose reply is charged, at its price in model_costs." },
  input_tokens: tokens("The tokens that the model read."),
  output_tokens: tokens("The tokens that the model wrote."),
};

const refuseTwoOutcomes: NonNullable<ObjectSchema["refine"]> = (event, report) => {
  if (!("result" in event && "error" in event)) return;
  report("conflicting-keys", ["error"], "A tool gives a result or an error, not both.", {
    on_key: true,
    fix: { action: "remove" },
  });
};

const EVENT: ObjectSchema = {
  type: "object",
  properties: { ...CALL, ...OUTCOME, ...CHARGE, input: json("The user's words, which make this entry a turn.") },
  refine(event, report): void {
    refuseTwoOutcomes(event, report);
    const [first, second] = ["tool", "input", "cost", "model"].filter((key) => key in event);
    if (!first) report("missing-key", [], 'Missing "tool" for a call, "input" for a turn, or "cost" for a charge.');
    if (second) {
      report("conflicting-keys", [second], `An entry has "${first}" or "${second}", not both.`, { on_key: true });
    }
  },
};

function refuseTimeTravel({ before = [], call }: Partial<PolicyTest>, report: Report): void {
  let latest = 0;
  [...before, call].forEach((event, index) => {
    const time = readTime(event?.at) ?? latest;
    const path = index < before.length ? ["before", index, "at"] : ["call", "at"];
    if (time < latest) report("invalid-test", path, "This is earlier than an event that comes before it.");
    latest = time;
  });
}

export const TESTS: ListSchema = {
  type: "list",
  description: "Calls with the decisions that they should get. Each runs on a fresh gate, in ENFORCE.",
  mayBeEmpty: true,
  items: {
    type: "object",
    required: ["name", "call", "expect"],
    refine(test, report): void {
      refuseTwoOutcomes(test, report);
      refuseTimeTravel(test, report);
    },
    properties: {
      name: { type: "string", description: "What the test shows.", example: "what it shows" },
      before: {
        type: "list",
        description: "Turns, calls and charges that come first.",
        items: EVENT,
        mayBeEmpty: true,
      },
      call: {
        type: "object",
        description: "The call to decide.",
        properties: CALL,
        required: ["tool"],
        example: { tool: "tool_name" },
      },
      ...OUTCOME,
      expect: {
        type: "object",
        description: "What the last decision should be: the result's if the scan finds something, else the call's.",
        needsAKey: true,
        example: { action: "DENY" },
        properties: {
          action: {
            type: "string",
            description: "The decision's action.",
            choices: { ALLOW: "It may go on.", DENY: "It is stopped.", HOLD: "It waits for a person." },
          },
          allowed: { type: "boolean", description: "Whether the caller may go on." },
          reason_codes: {
            type: "list",
            description: "All of the decision's codes, in any order.",
            items: { type: "string", role: "reason-code" },
          },
          policy_id: { type: "string", description: "The id of an entry that objects." },
          result: json("What the model should receive."),
          error: json("The error that the model should receive."),
        },
      },
    },
  },
};
