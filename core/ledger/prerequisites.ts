// What a session's results have given to later calls.
import type { Books } from "./books.ts";
import { noteOn, shelve } from "./shelves.ts";
import type { Objection, PrerequisiteStep } from "./steps.ts";
import type { Session } from "./tables.ts";

export function give(books: Books, name: string, session: Session, digests: readonly string[]): void {
  shelve(books, name, session, "given", digests, () => String(books.now));
}

export function withdraw(books: Books, name: string, digests: readonly string[]): void {
  const session = books.find("session", name);
  if (session) shelve(books, name, session, "given", digests, () => undefined);
}

export function lacksPrerequisite(books: Books, step: PrerequisiteStep, name: string): Objection | undefined {
  const { needs, within_ms = Infinity, verdict } = step;
  const isGiven = (digest: string): boolean =>
    books.now - Number(noteOn(books, name, "given", books.keyed(digest))) <= within_ms;
  return (step.any ? needs.some(isGiven) : needs.every(isGiven)) ? undefined : { verdict };
}
