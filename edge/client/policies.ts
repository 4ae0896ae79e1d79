import type { PolicyChange } from "../../core/ledger/mod.ts";
import { stringifyJson } from "../../core/mod.ts";
import type { PolicyDocument } from "../../core/policy/mod.ts";
import type { PolicyUpdate } from "../policy/changes.ts";
import type { PolicyInForce, PolicyVersion } from "../policy/routes.ts";
import type { Connection } from "./connection.ts";

/** A served workspace's policy. Reading needs any person's key, and changing it a deployer's. */
export class RemotePolicy {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** The policy in force. */
  get(): Promise<PolicyInForce> {
    return this.#connection.ask("GET", "/v1/policy");
  }

  /** The policy that has this digest, as in a receipt. */
  version(digest: string): Promise<PolicyVersion> {
    return this.#connection.ask("GET", `/v1/policy/${encodeURIComponent(digest)}`);
  }

  /** A hundred changes, newest first, from below the version `before`. */
  async history(before?: number): Promise<PolicyChange[]> {
    const path = `/v1/policy/history?before=${before ?? ""}`;
    return (await this.#connection.ask<{ changes: PolicyChange[] }>("GET", path)).changes;
  }

  /** Puts a document in force, ahead of the deployed one. With `dry_run`, it is only checked and compared. */
  push(document: PolicyDocument, { dry_run }: { dry_run?: boolean } = {}): Promise<PolicyUpdate> {
    return this.#connection.ask("PUT", "/v1/policy", stringifyJson({ document, dry_run }), false);
  }

  /** Puts a version of the history in force: by default, the one that was in force before. */
  rollBack(version?: number, { dry_run }: { dry_run?: boolean } = {}): Promise<PolicyUpdate> {
    return this.#connection.ask("POST", "/v1/policy/rollback", stringifyJson({ version, dry_run }), false);
  }

  /** Removes the pushed policy, so that the deployed one applies. */
  remove(): Promise<PolicyUpdate> {
    return this.#connection.ask("DELETE", "/v1/policy", undefined, false);
  }
}
