// What a session has read, and which destinations that leaves vouched for.
import type { Finding } from "../records.ts";
import type { Books } from "./books.ts";
import { isRemembered } from "./remembered.ts";
import { resumeSession, taintOf } from "./sessions.ts";
import { noteOn, shelve } from "./shelves.ts";
import { sourceOf } from "./sources.ts";
import type { Belief, Destination, FlowStep, Gleanings, Objection, Terms, Voucher } from "./steps.ts";
import type { Session, Taint } from "./tables.ts";

/** The note of the user's own words, which vouch under every entry. Format 1 shelved them with trusted values. */
const SAID = "user";

/** The notes of a URL: whether a result or the model's own arguments had it first. */
const [FROM_RESULT, FROM_MODEL] = ["", "model"];

/** A hold names this many values at most. */
const MAX_UNVOUCHED = 100;

export function hearUser(books: Books, name: string, session: Session, digests: readonly string[]): void {
  shelve(books, name, session, "said", digests, () => SAID);
}

/** Keeps a URL that the model has made up from counting as seen, should it save one and then read it back. */
export function noteOwnLinks(books: Books, name: string, terms: Terms, digests: readonly string[]): void {
  const session = resumeSession(books, name, terms);
  shelve(books, name, session, "seen", digests, (note) => note ?? FROM_MODEL);
  books.tables.put("session", name, session);
}

/** Notes that a session has received a tool's output, and says whether that has tainted it under some entry. */
export function taint(session: Taint, tool: string, beliefs: readonly Belief[]): boolean {
  if (session.first_source === undefined) {
    session.first_source = tool;
    if (beliefs.length > 0) session.taint = Object.fromEntries(beliefs.map(({ scopes }) => [scopes[0], null]));
  }
  const spoilt = Object.keys(session.taint ?? {}).filter((scope) =>
    session.taint![scope] === null && !beliefs.some(({ scopes, whole }) => whole && scopes.includes(scope))
  );
  for (const scope of spoilt) session.taint![scope] = tool;
  return spoilt.length > 0;
}

/** Lets a result's trusted values and URLs vouch, but for those that are made wholly of the call's own arguments. */
export function vouch(
  books: Books,
  name: string,
  session: Session,
  gleanings: Gleanings,
  argumentWords: string[],
): void {
  const echoed = new Set(argumentWords);
  const isEchoed = (word: string): boolean => echoed.size > 0 && echoed.has(books.keyed(word));
  const unechoed = (vouchers: Voucher[] = []): string[] =>
    vouchers.filter(({ words }) => !words.every(isEchoed)).map(({ digest }) => digest);
  for (const { scopes: [scope], vouchers } of gleanings.beliefs) {
    const withScope = (note?: string): string => note?.includes(scope) ? note : note ? `${note} ${scope}` : scope;
    shelve(books, name, session, "trusted", unechoed(vouchers), withScope);
  }
  shelve(books, name, session, "seen", unechoed(gleanings.links), (note) => note ?? FROM_RESULT);
}

/** The tool that tainted a session. An entry that was not there from its start assumes the worst. */
function taintedBy({ taint, first_source }: Taint = {}, scopes: string[]): string | undefined {
  const scope = scopes.find((each) => taint && each in taint);
  return scope === undefined ? first_source : taint![scope] ?? undefined;
}

/** The objection to a call whose destinations are not all vouched for in a tainted session. */
export function unvouchedFlow(books: Books, { scopes, sinks, verdict }: FlowStep, name: string): Objection | undefined {
  const tainted_by = taintedBy(taintOf(books, name), scopes);
  if (tainted_by === undefined) return undefined;

  const isVouched = ({ digest, verbatim }: Destination): boolean => {
    const hash = books.keyed(digest);
    if (noteOn(books, name, "said", hash) !== undefined) return true;
    const note = noteOn(books, name, "trusted", hash);
    if (note !== undefined && [SAID, ...scopes].some((scope) => note.includes(scope))) return true;
    if (verbatim !== undefined && noteOn(books, name, "seen", books.keyed(verbatim)) === FROM_RESULT) return true;
    return isRemembered(books, name, hash);
  };
  const atFault = (each: Destination): Destination[] => isVouched(each) ? [] : each.parts?.flatMap(atFault) ?? [each];

  const findings = new Map<string, Finding>();
  const unvouched = new Map<string, NonNullable<Objection["unvouched"]>[number]>();
  let isVouchable = true;
  for (const { argument: path, destinations } of sinks) {
    const faults = destinations?.flatMap(atFault);
    if (faults?.length === 0) continue;
    const finding = findings.get(path) ?? { ...verdict.findings[0], path, tainted_by };
    findings.set(path, finding);
    isVouchable &&= faults !== undefined;
    for (const { digest, marks } of faults?.slice(0, MAX_UNVOUCHED - unvouched.size) ?? []) {
      const source_tool = sourceOf(books, name, marks);
      unvouched.set(`${digest} ${path}`, { path, digest, source_tool });
      if (source_tool !== undefined) finding.source_tool ??= source_tool;
    }
  }
  if (findings.size === 0) return undefined;
  const reason_codes = Array.from(findings.keys(), (path) => `DATA_FLOW:${path}`);
  return {
    verdict: { reason_codes, risk_score: verdict.risk_score, findings: [...findings.values()] },
    unvouched: [...unvouched.values()],
    is_vouchable: isVouchable && unvouched.size < MAX_UNVOUCHED,
  };
}
