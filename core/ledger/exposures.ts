// Claude Code shows a failed tool's error to one hook, and can be stopped only by a later one. This carries the news.
import type { GovernanceDecision } from "../records.ts";
import { type Books, DAY_MS } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import type { Lapsing } from "./tables.ts";

/** The decision on an output that its host could not withhold. */
export type Exposure = Pick<GovernanceDecision, "decision_id" | "mode" | "tool_name" | "reason_codes">;

export interface ExposureRows {
  exposure: Lapsing & { exposure: Exposure };
}

export interface ExposureCommands {
  /** Notes a call's exposure if one is given, and replies with the one that is known. */
  exposure: { command: { call_digest: string; exposure?: Exposure }; reply: { exposure?: Exposure } };
}

export function exposure(books: Books, { call_digest, exposure }: Command<"exposure">): Reply<"exposure"> {
  const key = books.keyed(call_digest);
  if (exposure) {
    const { decision_id, mode, tool_name, reason_codes } = exposure;
    const kept = { decision_id, mode, tool_name, reason_codes };
    books.keep("exposure", key, { epoch: books.head.epoch, expires_ms: books.now + DAY_MS, exposure: kept });
  }
  return structuredClone({ exposure: books.find("exposure", key)?.exposure });
}
