import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "./api.ts";

const RETRY_MS = 2000;

export interface Loading<Value> {
  /** The latest that has arrived. It stays while the next is on its way, so that nothing flickers. */
  value?: Value;
  failure?: Failure;
  isBusy: boolean;
}

/** Runs `load` whenever one of `inputs` changes, and again while the service is out of reach. */
export function useLoad<Value>(load: () => Promise<Value>, ...inputs: unknown[]): Loading<Value> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ value?: Value; failure?: Failure; key?: string; ticket: number }>({
    ticket: 0,
  });
  const tickets = useRef(0);
  const key = JSON.stringify(inputs);
  useLayoutEffect(() => {
    const ticket = ++tickets.current;
    // Answers can overtake each other, and an older one must not replace a newer.
    const settle = (outcome: object) =>
      setResult((last) => last.ticket > ticket ? last : { value: last.value, ...outcome, key, ticket });
    load().then(
      (value) => settle({ value }),
      (failure) => settle({ failure, ...failure.status < 500 && { value: undefined } }),
    );
  }, [key, attempt]);
  useEffect(() => {
    if (!result.failure || result.failure.status! < 500) return;
    const timer = setTimeout(() => setAttempt(attempt + 1), RETRY_MS);
    return () => clearTimeout(timer);
  }, [result]);
  return { ...result, isBusy: result.key !== key };
}

/** Every item that a list has had, in the order of arrival. One that has left keeps its place, so no other moves. */
export function useKept<Item>(items: Item[], idOf: (item: Item) => string): { item: Item; isGone: boolean }[] {
  const kept = useRef(new Map<string, Item>()).current;
  const present = new Set(items.map(idOf));
  for (const item of items) kept.set(idOf(item), item);
  return Array.from(kept, ([id, item]) => ({ item, isGone: !present.has(id) }));
}
