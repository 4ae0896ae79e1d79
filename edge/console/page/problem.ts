import { byId, setText } from "./dom.ts";

/** Puts a failure at the top of the page, or with "" takes it away. */
export function showProblem(text: string): void {
  setText(byId("problem"), text);
}
