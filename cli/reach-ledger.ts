// A freeze or a list depends on no policy, so on a data folder it goes straight to the ledger. Loading the service and
// the policy engine, as other commands do, would be most of its time.
import { grantOf, type KeyGrant } from "../core/ledger/mod.ts";
import { type Approval, type GateState, isName, nameRule } from "../core/mod.ts";
import type { RemoteGate } from "../edge/client.ts";
import { documentOf } from "../edge/policy/kept-policy.ts";
import { KvStore } from "../edge/stores/kv-store.ts";
import { UserError } from "./command.ts";
import { openAddressed, serviceUrl, type WorkspaceAddress } from "./workspace-address.ts";

interface Ledger {
  freeze(agent: string): Promise<void>;
  unfreeze(agent: string): Promise<void>;
  approvals(): Promise<Approval[]>;
  keys(): Promise<KeyGrant[]>;
  state(): Promise<Pick<GateState, "mode" | "frozen_agents" | "audit_seq">>;
}

/** Whoever can write to the folder is its admin. */
const sender = { actor: { by: "admin", by_key: "admin" } };

function localLedger(kv: Deno.Kv, workspace?: string): Ledger {
  const store = new KvStore(kv, workspace);
  const setFrozen = (frozen: boolean) => async (agent_name: string): Promise<void> => {
    if (!isName(agent_name)) throw new UserError(`${nameRule("agent")}.`);
    await store.apply({ op: "freeze", now: Date.now(), agent_name, frozen, sender });
  };
  return {
    freeze: setFrozen(true),
    unfreeze: setFrozen(false),
    approvals: async () => (await store.apply({ op: "approvals", now: Date.now() })).approvals,
    keys: async () => (await store.apply({ op: "list_keys", now: Date.now() })).keys.map(grantOf),
    async state() {
      const now = Date.now();
      const [state, pushed, deployed] = await Promise.all([
        store.apply({ op: "state", now }),
        store.apply({ op: "get_policy", now, which: "pushed" }),
        (workspace === undefined ? store : new KvStore(kv)).apply({ op: "get_policy", now, which: "deployed" }),
      ]);
      return { ...state, mode: documentOf(pushed.policy ?? deployed.policy)?.mode ?? "ENFORCE" };
    },
  };
}

export async function reachLedger(address: WorkspaceAddress): Promise<{ gate: Ledger; place: string }> {
  if (serviceUrl(address) === undefined) {
    const { kv, place } = await openAddressed(address);
    return { gate: localLedger(kv, address.workspace), place };
  }
  return loadAndReach(address);
}

/** `reachWorkspace`, for a command that only sometimes needs it. */
export async function loadAndReach(address: WorkspaceAddress): Promise<{ gate: RemoteGate; place: string }> {
  // Given a literal path, Deno would read that module and all its imports at start-up.
  const remote = await import(import.meta.resolve("./reach-workspace.ts"));
  return remote.reachWorkspace(address);
}
