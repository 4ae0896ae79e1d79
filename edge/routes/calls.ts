// What an agent's host asks: the three stages, and their variants for gateways and hooks.
import {
  callerIn,
  type Completion,
  type GovernanceDecision,
  GovernanceMode,
  InputTooLarge,
  type Outcome,
  SCREENED_ROLES,
  splitOutcome,
  UnreadableInput,
} from "../../core/mod.ts";
import { withDigitsOf } from "../../core/value/mod.ts";
import { json } from "../body.ts";
import { bindCaller, CALLER, maySendTurns } from "../caller.ts";
import {
  ANY,
  BOOLEAN,
  checkField,
  described,
  listOf,
  NAME,
  NUMBER,
  OBJECT,
  oneOf,
  optional,
  STRING,
  wholeNumber,
} from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";

const MODE = oneOf(...Object.values(GovernanceMode));
const OMITTED = optional(
  oneOf("too_large", "unreadable"),
  "Sent with null in place of a value that could not be sent. The gate records the fault and applies its mode.",
);
const CALL = { tool: NAME, args: described(ANY, "The call's arguments."), ...CALLER };
const OUTCOME = {
  result: described(ANY, "What the tool returned. Send this or `error`."),
  error: described(ANY, "How the tool failed."),
  omitted: OMITTED,
};
const DECISION = [{ description: "The decision, also for a denial.", type: "GovernanceDecision" }];
const COMPLETION = [{ description: "What may reach the model.", type: "Completion" }];

type Omitted = "too_large" | "unreadable" | undefined;

/** A value that the client could not send fails here as it did there, so the gate records that and applies its mode. */
const STAND_INS = {
  too_large: {
    toJSON(): never {
      throw new InputTooLarge("The input was too large to send to the gate");
    },
  },
  unreadable: {
    toJSON(): never {
      throw new UnreadableInput("The client could not read the input, and so did not send it");
    },
  },
};

function payload(value: unknown, omitted: Omitted): unknown {
  return omitted === undefined ? value : STAND_INS[omitted];
}

/** Where a stand-in passed, null tells the client to use what it kept. */
function completed(completion: Completion, body: { result?: unknown; error?: unknown; omitted: Omitted }): Response {
  const { omitted } = body;
  withDigitsOf(body, completion);
  // A redacted result and its JSON need the memory.
  body.result = body.error = undefined;
  const name = "error" in completion ? "error" : "result";
  return json(omitted && completion[name] === STAND_INS[omitted] ? { ...completion, [name]: null } : completion);
}

function outcomeOf({ result, error, omitted }: { result: unknown; error: unknown; omitted: Omitted }): Outcome {
  const { output, failed } = splitOutcome(result === undefined ? { error } : { result, error });
  if (output === undefined) throw new Problem(400, '"result" or "error" is missing.', "result");
  // Clients in typed languages write null for the field that they do not use.
  if (failed && result != null) throw new Problem(400, 'Send "result" or "error", not both.', "error");
  return failed ? { error: payload(output, omitted) } : { result: payload(output, omitted) };
}

/** The ledger compares the whole copy with its own record. These are the parts that are used before it has. */
function decisionOf(copy: Record<string, unknown>): GovernanceDecision {
  for (const name of ["decision_id", "agent_name", "session_id", "tool_name"]) {
    checkField(`decision.${name}`, copy[name], NAME);
  }
  checkField("decision.mode", copy.mode, MODE);
  return copy as unknown as GovernanceDecision;
}

export const callRoutes: Route[] = [
  route("POST /v1/check", {
    name: "check",
    permissions: ["call"],
    body: {
      ...CALL,
      id: optional(NAME, "While the call is open, the same id and arguments get the same decision and one charge."),
      omitted: OMITTED,
    },
    answers: DECISION,
    async handle(c, { body }) {
      const { tool, args, id, omitted } = body;
      return json(await c.get("gate").check({ tool, args: payload(args, omitted), id, ...bindCaller(c, body) }));
    },
  }),
  route("POST /v1/complete", {
    name: "complete",
    permissions: ["call"],
    body: { decision: described(OBJECT, "As `/v1/check` gave it."), ...OUTCOME },
    answers: COMPLETION,
    async handle(c, { body }) {
      const decision = decisionOf(body.decision);
      // A copy may lack the user, and the ledger must still see that the call is this key's.
      decision.user_id = bindCaller(c, callerIn(decision)).user;
      return completed(await c.get("gate").complete(decision, outcomeOf(body)), body);
    },
  }),
  route("POST /v1/turn", {
    name: "turn",
    permissions: ["call"],
    body: { ...CALLER, input: described(ANY, "The user's own words."), omitted: OMITTED },
    answers: DECISION,
    async handle(c, { body }) {
      if (!maySendTurns(c)) throw new Problem(403, "This key may not send turns.");
      return json(await c.get("gate").turn({ input: payload(body.input, body.omitted), ...bindCaller(c, body) }));
    },
  }),
  route("POST /v1/reach", {
    name: "reach",
    permissions: ["call"],
    body: CALLER,
    answers: DECISION,
    handle: async (c, { body }) => json(await c.get("gate").reach(bindCaller(c, body))),
  }),
  route("POST /v1/charge", {
    name: "charge",
    permissions: ["call"],
    body: {
      ...CALLER,
      cost: optional(NUMBER, "Send this, or `model` with its tokens. With 0, it only asks."),
      model: optional(NAME, "Priced by the policy's `model_costs`."),
      input_tokens: optional(wholeNumber(0)),
      output_tokens: optional(wholeNumber(0)),
      if_priced: optional(BOOLEAN, "Where the policy has no `model_costs`, charges nothing instead of failing."),
    },
    answers: [{ description: "Whether the agent may go on.", type: "GovernanceDecision" }],
    handle: async (c, { body }) => json(await c.get("gate").charge({ ...body, ...bindCaller(c, body) })),
  }),
  route("POST /v1/taint", {
    name: "taint",
    permissions: ["call"],
    body: { tool: NAME, ...CALLER },
    answers: [{ description: "`allowed` says whether it was noted.", type: "Completion" }],
    handle: async (c, { body }) => json(await c.get("gate").taint({ tool: body.tool, ...bindCaller(c, body) })),
  }),
  route("POST /v1/screen", {
    name: "screen",
    permissions: ["call"],
    body: {
      tool: NAME,
      as: optional(oneOf(...SCREENED_ROLES), "What it is, if not a tool's data. None of these taints the session."),
      ...CALLER,
      ...OUTCOME,
    },
    answers: COMPLETION,
    async handle(c, { body }) {
      const source = { tool: body.tool, as: body.as, ...bindCaller(c, body) };
      return completed(await c.get("gate").screen(source, outcomeOf(body)), body);
    },
  }),
  route("POST /v1/find-open", {
    name: "findOpen",
    permissions: ["call"],
    body: { ...CALL, id: NAME },
    answers: [{ description: "The decision, if such a call is open.", type: "{ decision?: GovernanceDecision }" }],
    handle: async (c, { body }) =>
      json({ decision: await c.get("gate").findOpen({ ...body, ...bindCaller(c, body) }) }),
  }),
  route("POST /v1/runnable-tools", {
    name: "runnableTools",
    permissions: ["call"],
    body: {
      tools: listOf(STRING),
      ...CALLER,
      unchecked: optional(
        BOOLEAN,
        "No call of theirs will be checked, so leave out those that might be denied or held by name.",
      ),
    },
    answers: [{ description: "The other tools.", type: "{ tools: string[] }" }],
    handle: async (c, { body }) =>
      json({ tools: await c.get("gate").runnableTools(body.tools, bindCaller(c, body), body) }),
  }),
];
