// What a session has read, and which destinations that leaves vouched for.
import type { Verdict } from "../records.ts";
import type { Books } from "./books.ts";
import type { Destination, FlowStep, Lesson, Voucher } from "./commands.ts";
import { voucherKey } from "./sessions.ts";
import type { Session } from "./tables.ts";

/** A session that holds this many vouches for nothing more. */
export const MAX_VOUCHERS = 16_384;

/** The user's words vouch under every policy. */
export const USER_SCOPE = "user";

/** Vouchers are spread over this many rows, so that a check reads a small one however long the session. */
const BUCKET_COUNT = 64;

const bucketOf = (hash: string): string => String(parseInt(hash.slice(0, 2), 16) % BUCKET_COUNT);

/** The digests of the vouchers that are not made wholly of the call's own arguments. */
export function unechoed(books: Books, vouchers: Voucher[], echoes: string[]): string[] {
  const echoed = new Set(echoes);
  const isEchoed = (atom: string): boolean => echoed.size > 0 && echoed.has(books.keyed(atom));
  return vouchers.filter(({ atoms }) => !atoms.every(isEchoed)).map(({ digest }) => digest);
}

export function vouch(books: Books, name: string, session: Session, scope: string, digests: string[]): void {
  for (const digest of digests) {
    if (session.voucher_count >= MAX_VOUCHERS) return;
    const hash = books.keyed(digest);
    const bucket = bucketOf(hash);
    const isUsed = session.buckets.includes(bucket);
    const row = (isUsed && books.tables.get("voucher", voucherKey(bucket, name))) || {};
    if (row[hash]?.includes(scope)) continue;
    row[hash] = row[hash] ? `${row[hash]} ${scope}` : scope;
    session.voucher_count++;
    if (!isUsed) session.buckets.push(bucket);
    books.tables.put("voucher", voucherKey(bucket, name), row);
  }
}

/** Notes that a session has received a tool's output. */
export function taint(session: Session, tool: string, lessons: Lesson[]): void {
  if (session.first_source === undefined) {
    session.first_source = tool;
    if (lessons.length > 0) session.taint = Object.fromEntries(lessons.map(({ scope }) => [scope, null]));
  }
  for (const scope in session.taint) {
    if (!lessons.some((lesson) => lesson.scope === scope && lesson.whole)) session.taint[scope] ??= tool;
  }
}

/** The objection to a call whose destinations are not all vouched for in a tainted session. */
export function flowVerdict(
  books: Books,
  name: string,
  session: Session | undefined,
  step: FlowStep,
): Verdict | undefined {
  // A policy that was not there from the session's start cannot know what it has read, and assumes the worst.
  const taintedBy = session?.taint && step.scope in session.taint ? session.taint[step.scope] : session?.first_source;
  if (taintedBy == null) return undefined;

  const isVouched = (digest: string): boolean => {
    const hash = books.keyed(digest);
    const scopes = books.tables.get("voucher", voucherKey(bucketOf(hash), name))?.[hash];
    return scopes !== undefined && (scopes.includes(USER_SCOPE) || scopes.includes(step.scope));
  };
  const isKnown = ({ whole, parts }: Destination): boolean => isVouched(whole) || parts?.every(isVouched) === true;
  const failed = step.sinks.filter(({ destinations }) => !destinations?.every(isKnown)).map(({ argument }) => argument);
  if (failed.length === 0) return undefined;
  const paths = [...new Set(failed)];
  return {
    reason_codes: paths.map((path) => `DATA_FLOW:${path}`),
    risk_score: step.risk_score,
    findings: paths.map((path) => ({ ...step.source, path, tainted_by: taintedBy })),
  };
}
