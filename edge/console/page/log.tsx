import type { VNode } from "preact";
import type { AuditCounts, AuditEntry, AuditFilters } from "../../../core/audit/mod.ts";
import { type Answered, countLog, readAnswers, readLog } from "./api.ts";
import { type Loading, useLoad } from "./load.ts";
import { href, place } from "./place.ts";

interface LogPage {
  /** The page that the address names, newest first, and the counts of all matches by reason. */
  log: Loading<[AuditEntry[], AuditCounts]>;
  pages: VNode;
  answerTo(entry: AuditEntry): Answered | undefined;
}

const holdOf = ({ record }: AuditEntry): string => (record as { approval_id?: string }).approval_id!;

/** The entries that meet some filters, which are worked out again when the address or `before` changes. */
export function useLog(filtersNow: () => AuditFilters, before: number, limit: number): LogPage {
  const { view, params } = place();
  const log = useLoad(
    () => {
      const filters = { ...filtersNow(), before };
      return Promise.all([
        readLog({ ...filters, before: Number(params.before) || before, limit }),
        countLog({ ...filters, by: "reason" }),
      ]);
    },
    params,
    before,
  );
  const [entries = [], counts] = log.value ?? [];
  // An answer comes before the retry that it decides, and may not meet the filters itself.
  const retry = entries.find(holdOf)?.seq;
  const { agent, session, tool } = params;
  const answers = useLoad(
    async () => retry ? await readAnswers({ agent, session, tool, before: retry }) : undefined,
    retry,
  );
  const pages = (
    <p class="row">
      {params.before && <a href={href(view, { ...params, before: "" })}>Newest</a>}
      {entries.length === limit && counts!.total.entries > limit && (
        <a href={href(view, { ...params, before: String(entries.at(-1)!.seq) })}>Older</a>
      )}
    </p>
  );
  return { log, pages, answerTo: (entry) => answers.value?.get(holdOf(entry)) };
}
