// What an agent's host asks: the three stages, and their variants for gateways and hooks.
import { Hono } from "hono";
import {
  type Completion,
  type GovernanceDecision,
  GovernanceMode,
  InputTooLarge,
  type Outcome,
  SCREENED_ROLES,
  UnreadableInput,
} from "../../core/mod.ts";
import { authenticated, authenticatedInStep } from "../auth.ts";
import { json, readJson } from "../body.ts";
import { bindCaller, type EdgeEnv, maySendTurns, reportingGate } from "../context.ts";
import { ANY, checkField, checkFields, type Field, NAME, oneOf, optional, STRINGS } from "../fields.ts";
import { Problem } from "../problem.ts";

const OBJECT: Field<Record<string, unknown>> = {
  expected: "the object that /v1/check gave",
  accepts: (value): value is Record<string, unknown> => typeof value === "object" && value !== null,
};
const MODE = oneOf(...Object.values(GovernanceMode));
const OMITTED = optional(oneOf("too_large", "unreadable"));
/** As in the library, an empty name is no name. */
const CALLER_NAME = optional({ ...NAME, accepts: (value): value is string => value === "" || NAME.accepts(value) });
const CALLER = { agent: CALLER_NAME, session: CALLER_NAME };
const CALL = { tool: NAME, args: ANY, ...CALLER, id: optional(NAME), omitted: OMITTED };
const OPEN_CALL = { tool: NAME, args: ANY, ...CALLER, id: NAME };
const OUTCOME = { result: ANY, error: ANY, omitted: OMITTED };
const COMPLETION = { decision: OBJECT, ...OUTCOME };
const SCREENING = { tool: NAME, as: optional(oneOf(...SCREENED_ROLES)), ...CALLER, ...OUTCOME };
const TURN = { ...CALLER, input: ANY, omitted: OMITTED };
const TOOLS = { tools: STRINGS, ...CALLER };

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
function completed(completion: Completion, omitted: Omitted): Response {
  const name = "error" in completion ? "error" : "result";
  return json(omitted && completion[name] === STAND_INS[omitted] ? { ...completion, [name]: null } : completion);
}

function outcomeOf({ result, error, omitted }: { result: unknown; error: unknown; omitted: Omitted }): Outcome {
  // Clients in typed languages write null for the field that they do not use.
  const hasFailed = error !== undefined && (error !== null || result === undefined);
  if (!hasFailed && result === undefined) throw new Problem(400, '"result" or "error" is missing.', "result");
  if (hasFailed && (result ?? null) !== null) throw new Problem(400, 'Send "result" or "error", not both.', "error");
  return hasFailed ? { error: payload(error, omitted) } : { result: payload(result, omitted) };
}

/** The ledger compares the whole copy with its own record. These are the parts that are used before it has. */
function decisionOf(copy: Record<string, unknown>): GovernanceDecision {
  for (const name of ["decision_id", "agent_name", "session_id", "tool_name"]) {
    checkField(`decision.${name}`, copy[name], NAME);
  }
  checkField("decision.mode", copy.mode, MODE);
  return copy as unknown as GovernanceDecision;
}

export const callRoutes = new Hono<EdgeEnv>()
  .post("/v1/check", authenticatedInStep, async (c) => {
    const { tool, args, id, omitted, ...caller } = checkFields(await readJson(c), CALL);
    return json(await c.get("gate").check({ tool, args: payload(args, omitted), id, ...bindCaller(c, caller) }));
  })
  .post("/v1/complete", authenticatedInStep, async (c) => {
    const body = checkFields(await readJson(c), COMPLETION);
    const decision = decisionOf(body.decision);
    bindCaller(c, { agent: decision.agent_name, session: decision.session_id });
    return completed(await reportingGate(c).complete(decision, outcomeOf(body)), body.omitted);
  })
  .post("/v1/turn", authenticatedInStep, async (c) => {
    if (!maySendTurns(c)) throw new Problem(403, "This key may not send turns.");
    const { input, omitted, ...caller } = checkFields(await readJson(c), TURN);
    return json(await c.get("gate").turn({ input: payload(input, omitted), ...bindCaller(c, caller) }));
  })
  .post("/v1/screen", authenticatedInStep, async (c) => {
    const body = checkFields(await readJson(c), SCREENING);
    const source = { tool: body.tool, as: body.as, ...bindCaller(c, body) };
    return completed(await c.get("gate").screen(source, outcomeOf(body)), body.omitted);
  })
  .post("/v1/find-open", authenticatedInStep, async (c) => {
    const call = checkFields(await readJson(c), OPEN_CALL);
    return json({ decision: await c.get("gate").findOpen({ ...call, ...bindCaller(c, call) }) });
  })
  .post("/v1/runnable-tools", authenticated, async (c) => {
    const { tools, ...caller } = checkFields(await readJson(c), TOOLS);
    return json({ tools: await c.get("gate").runnableTools(tools, bindCaller(c, caller)) });
  });
