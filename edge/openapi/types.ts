// The types that a route's `answers` may name.
export type * from "../../core/audit/mod.ts";
export type * from "../../core/mod.ts";
export type * from "../client.ts";
