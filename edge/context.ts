// What a route is given.
import type { Context } from "hono";
import type { Gate } from "../core/gate.ts";
import type { KeyGrant } from "../core/ledger/mod.ts";
import type { Limits } from "../core/mod.ts";
import type { Role } from "./permissions.ts";
import type { SendersStore } from "./senders-store.ts";
import type { Service } from "./service.ts";

/** The deployment's variables and secrets. */
export type Environment = Readonly<Record<string, unknown>>;

/** Who sent a request: the holder of the admin key, or of a key with this grant. */
export type Principal = Omit<Partial<KeyGrant>, "role"> & { role: Role };

export interface EdgeEnv {
  Variables: {
    service: Service;
    principal: Principal;
    workspace: string;
    /** The workspace's ledger. Its commands say who sends them. */
    store: SendersStore;
    /** On that store, under the policy in force. */
    gate: Gate;
    /** What the request may hold. */
    limits: Limits;
    body: Body | undefined;
  };
}

/** As much of a request's body as has been read. It is kept because a handler may start again. */
export interface Body {
  text?: string;
  /** What a long text held, in its place. */
  fields?: Record<string, unknown>;
  reader?: ReadableStreamDefaultReader<Uint8Array>;
  chunks: Uint8Array[];
  size: number;
}

export type EdgeContext = Context<EdgeEnv>;
