// A freeze depends on no policy, so on a data folder it goes straight to the ledger. Loading the service and the policy
// engine, as other commands do, would be most of its time.
import { type GateState, isName, nameRule } from "../core/mod.ts";
import { documentOf } from "../edge/policy/kept-policy.ts";
import { KvStore } from "../edge/stores/kv-store.ts";
import { UserError } from "./command.ts";
import { openAddressed, serviceUrl, type WorkspaceAddress } from "./workspace-address.ts";

interface KillSwitch {
  freeze(agent: string): Promise<void>;
  unfreeze(agent: string): Promise<void>;
  state(): Promise<Pick<GateState, "mode" | "frozen_agents" | "audit_seq">>;
}

/** Whoever can write to the folder is its admin. */
const sender = { actor: { by: "admin", by_key: "admin" } };

function localSwitch(kv: Deno.Kv, workspace?: string): KillSwitch {
  const store = new KvStore(kv, workspace);
  const setFrozen = (frozen: boolean) => async (agent_name: string): Promise<void> => {
    if (!isName(agent_name)) throw new UserError(`${nameRule("agent")}.`);
    await store.apply({ op: "freeze", now: Date.now(), agent_name, frozen, sender });
  };
  return {
    freeze: setFrozen(true),
    unfreeze: setFrozen(false),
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

export async function reachKillSwitch(address: WorkspaceAddress): Promise<{ gate: KillSwitch; place: string }> {
  if (serviceUrl(address) === undefined) {
    const { kv, place } = await openAddressed(address);
    return { gate: localSwitch(kv, address.workspace), place };
  }
  // Deno would read the whole graph of a literal name before starting.
  const remote: typeof import("./reach-workspace.ts") = await import(import.meta.resolve("./reach-workspace.ts"));
  return remote.reachWorkspace(address);
}
