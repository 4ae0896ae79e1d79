// What the gate is shown of a client's request.
import { isRecord } from "../../core/mod.ts";
import type { Fields, Message } from "./json-rpc.ts";
import type { Screener } from "./screener.ts";

/** The tool name under which a client's answers to a server are screened. */
export const ANSWER = "mcp/answer";
/** The argument under which the gate sees the answers that a later round of a call carries. */
const INPUT_RESPONSES = "$inputResponses";
/** The parameter of each other request through which a model can send a server text of its own. */
const FREE_TEXT = new Map([["resources/read", "uri"], ["resources/subscribe", "uri"], ["prompts/get", "arguments"]]);
/**
 * What even a frozen or barred caller may ask, so that its client stays connected and the model can be told why it was
 * refused. A listing of tools holds only those that may run.
 */
const ALWAYS_SERVED = new Set(
  "initialize server/discover ping tools/list logging/setLevel resources/unsubscribe tasks/cancel".split(" "),
);
const CHECKED_KEYS = ["name", "arguments", "inputResponses", "taskId"];

/** Some servers match keys in any letter case, and would act on a `Name` that the gate never saw. */
export function isAmbiguous(params: Fields): boolean {
  return Object.keys(params).some((key) =>
    !CHECKED_KEYS.includes(key) && CHECKED_KEYS.some((name) => name.toUpperCase() === key.toUpperCase())
  );
}

export function argumentsOf({ arguments: given, inputResponses }: Fields): unknown {
  const args = given ?? {};
  if (inputResponses === undefined) return args;
  if (!isRecord(args)) return [args, inputResponses];
  const answers = INPUT_RESPONSES in args ? [args[INPUT_RESPONSES], inputResponses] : inputResponses;
  return { ...args, [INPUT_RESPONSES]: answers };
}

/** The denial of a request that calls no tool: its caller may not reach the server, or it carries what no call may. */
export async function objectionTo(
  { method = "", params = {} }: Message,
  screener: Screener,
): Promise<string | undefined> {
  const { gate, caller } = screener.governance;
  if (!ALWAYS_SERVED.has(method)) {
    const { allowed, message } = await gate.reach(caller);
    if (!allowed) return message;
  }
  for (const [tool, field] of [[ANSWER, "inputResponses"], [method, FREE_TEXT.get(method)]] as const) {
    if (field === undefined || params[field] === undefined) continue;
    const screened = await screener.screen(tool, "answer", { [field]: params[field] });
    if (typeof screened === "string") return screened;
  }
}
