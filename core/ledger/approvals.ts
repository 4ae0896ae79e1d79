// A held call waits under a key that binds all of it: who calls, the tool, the arguments and the context.
import type { Approval, GovernanceDecision } from "../records.ts";
import type { Books } from "./books.ts";
import { addOptionalNames, ALLOWED, objection } from "./decisions.ts";
import type { Judgement, Objector } from "./judgement.ts";
import type { EntryVersion, HoldRequest, Ruling, Subject, Terms } from "./steps.ts";
import type { Answer, WaitingApproval } from "./tables.ts";
import { APPROVAL_REJECTED, fault } from "./verdicts.ts";

/** An approval takes up one place for each so many characters that it shows. */
export const PLACE_LENGTH = 24_000;
export const MAX_PLACES = 2000;
const MAX_PLACES_OF_AGENT = 500;

/** An id is its row's key and a suffix, so that a late answer cannot reach a later hold of the same call. */
export const SUFFIX_LENGTH = 8;

interface HeldCall {
  subject: Subject;
  terms: Terms;
  hold?: HoldRequest;
}

/** Whether a decision began a hold, and did not just meet one that was already waiting. */
export function opensHold({ action, approval_id, decision_id }: GovernanceDecision): boolean {
  return action === "HOLD" && approval_id?.endsWith(decision_id.slice(-SUFFIX_LENGTH)) === true;
}

function takePlaces(books: Books, agent: string, more: number): void {
  const places = (books.tables.get("waiting", agent)?.places ?? 0) + more;
  if (places > 0) books.tables.put("waiting", agent, { places });
  else books.tables.delete("waiting", agent);
}

export function dropApproval(books: Books, key: string, { approval, places }: WaitingApproval): void {
  books.tables.delete("approval", key);
  if (places !== undefined) takePlaces(books, approval.agent_name, -places);
  books.head.approval_count -= places ?? 1;
  books.saveHead();
}

/** No agent may take more places than it leaves free, so that none can crowd out the others. */
function hasRoomToWait(books: Books, agent: string, places: number): boolean {
  const own = (books.tables.get("waiting", agent)?.places ?? 0) + places;
  return own <= Math.min(MAX_PLACES_OF_AGENT, MAX_PLACES - books.head.approval_count);
}

/** The key under which this call waits or has been answered. */
function bindingOf(books: Books, { subject, terms, hold }: HeldCall): string {
  const { agent_name, session_id, tool_name, user_id, server_name } = subject;
  const call = [agent_name, session_id, tool_name, hold!.args_digest];
  const { format_1_digest: last } = books.head;
  for (const digest of last === undefined ? [] : new Set([terms.format_1_digest, last])) {
    const key = books.keyed(JSON.stringify([...call, digest]));
    const answer = books.find("answer", key);
    const isOpen = books.find("approval", key) !== undefined || (answer !== undefined && !answer.ended);
    // Format 1 did not note the entry, the user or the server, so its approvals stand only where none can differ.
    const isSame = digest === terms.format_1_digest && !user_id && !server_name;
    if (isOpen && (answer?.approved === false || isSame)) return key;
  }
  return books.keyed(JSON.stringify([...call, user_id, server_name, hold!.context_digest]));
}

/** Whether each entry that holds a call now is, unchanged, one of those that a person was shown. */
function wasShown(entries: EntryVersion[], { held_by }: WaitingApproval | Answer): boolean {
  return held_by === undefined || entries.every(({ digest }) => held_by.some((shown) => shown.digest === digest));
}

/** Ends the approval of a call that has run without it, so that it cannot let a second one through, and gives its id. */
export function withdrawApproval(books: Books, call: HeldCall): string | undefined {
  if (!call.hold) return undefined;
  const key = bindingOf(books, call);
  const waiting = books.tables.get("approval", key);
  const answer = books.find("answer", key);
  if (waiting) dropApproval(books, key, waiting);
  if (answer) books.tables.delete("answer", key);
  return (books.live(waiting)?.approval ?? (answer?.ended ? undefined : answer))?.approval_id;
}

/** What a person is shown of a hold. */
export type Question =
  & Pick<Approval, "reason_codes" | "findings" | "args" | "shortened">
  & Partial<Omit<Approval, "approval_id">>;

/**
 * Makes a question wait under `key`, in place of any that waits there. It gives nothing if there is no room. `notes`
 * are kept with it, and shown to nobody.
 */
export function ask(
  books: Books,
  key: string,
  { subject, terms }: HeldCall,
  question: Question,
  notes: Pick<WaitingApproval, "held_by" | "destinations" | "is_vouchable"> = {},
): Approval | undefined {
  const { agent_name, session_id, tool_name } = subject;
  const { head, now } = books;
  const expires_ms = now + terms.approval_ttl_ms;
  const approval_id = key + subject.decision_id.slice(-SUFFIX_LENGTH);
  const approval = { approval_id, agent_name, session_id, tool_name, ...question, requested_ms: now, expires_ms };
  addOptionalNames(approval, subject);
  const replaced = books.tables.get("approval", key);
  if (replaced) dropApproval(books, key, replaced);
  const places = Math.ceil(JSON.stringify(approval).length / PLACE_LENGTH);
  if (!hasRoomToWait(books, agent_name, places)) return undefined;
  const { epoch, seq } = head;
  books.tables.put("approval", key, { epoch, expires_ms, approval, seq, holder: terms.holder, places, ...notes });
  takePlaces(books, agent_name, places);
  head.approval_count += places;
  head.next_approval_expiry_ms = Math.min(head.next_approval_expiry_ms, expires_ms);
  books.sweepBy(expires_ms);
  return approval;
}

function askAbout(books: Books, key: string, call: HeldCall, { ruling, objectors }: Judgement): Approval | undefined {
  const { destinations: texts, ...shown } = call.hold!.display!;
  const { reason_codes, findings } = ruling.verdict;
  const unvouched = objectors.flatMap((objector) => objector.unvouched ?? []);
  const question: Question = { reason_codes, findings, ...shown };
  if (unvouched.length > 0) {
    question.unvouched = unvouched.map(({ path, digest, source_tool }) => ({
      path,
      value: texts[digest],
      ...(source_tool && { source_tool }),
    }));
  }
  return ask(books, key, call, question, {
    held_by: entriesOf(objectors),
    destinations: unvouched.map(({ digest }) => books.keyed(digest)),
    is_vouchable: objectors.every(({ is_vouchable }) => is_vouchable),
  });
}

const entriesOf = (objectors: readonly Objector[]): EntryVersion[] => objectors.flatMap(({ step }) => step.entry ?? []);

/** What becomes of a held call: it uses up its approval, meets its rejection, or waits. */
export function resolveHold(books: Books, call: HeldCall, judgement: Judgement): Ruling & { approval?: Approval } {
  const { subject } = call;
  const key = bindingOf(books, call);
  const entries = entriesOf(judgement.objectors);
  const answer = books.find("answer", key);
  if (answer && !answer.ended) {
    const { approved, approval_id } = answer;
    if (!approved) return { ...objection(subject, APPROVAL_REJECTED), approval_id };
    const stands = wasShown(entries, answer);
    books.tables.put("answer", key, { ...answer, ended: stands ? "used" : "stale" });
    if (stands) return { ...ALLOWED, approval_id };
  }
  if (call.hold!.display === undefined) {
    const detail = "The call needs approval, but its arguments are too large to show, or hold a cycle";
    return objection(subject, fault(detail, "INPUT_TOO_LARGE"));
  }
  const waiting = books.find("approval", key);
  const approval = waiting && wasShown(entries, waiting) ? waiting.approval : askAbout(books, key, call, judgement);
  if (!approval) return objection(subject, fault("The call needs approval, but too many of this agent's already wait"));
  return { ...judgement.ruling, approval_id: approval.approval_id, approval: structuredClone(approval) };
}
