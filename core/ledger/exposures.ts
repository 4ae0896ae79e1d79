// Claude Code shows a failed tool's error to one hook, and can be stopped only by a later one. This carries the news.
import { DAY_MS } from "../time.ts";
import type { Rules } from "./books.ts";
import type { Exposure } from "./service-rows.ts";

export interface ExposureCommands {
  /** Notes a call's exposure if one is given, and replies with the one that is known. */
  exposure: { command: { call_digest: string; exposure?: Exposure }; reply: { exposure?: Exposure } };
}

export const EXPOSURE_RULES: Rules<ExposureCommands> = {
  exposure(books, { call_digest, exposure }) {
    const key = books.keyed(call_digest);
    if (exposure) {
      const { decision_id, mode, tool_name, reason_codes } = exposure;
      const kept = { decision_id, mode, tool_name, reason_codes };
      books.keep("exposure", key, { epoch: books.head.epoch, expires_ms: books.now + DAY_MS, exposure: kept });
    }
    return structuredClone({ exposure: books.find("exposure", key)?.exposure });
  },
};
