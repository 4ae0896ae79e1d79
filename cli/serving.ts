import type { Rulebook } from "../core/policy/mod.ts";
import { createApp } from "../edge/app.ts";
import { Dispatcher } from "../edge/events/dispatcher.ts";
import type { Handler, ServiceOptions } from "../edge/mod.ts";
import { Service } from "../edge/service.ts";
import type { KvWorkspaces } from "../edge/stores/kv-workspaces.ts";
import { DEFAULT_WORKSPACE } from "../edge/workspace.ts";

/** How often to look for what hooks and stdio gateways have written to the same data folder. */
const POLL_MS = 1_000;

interface ServingOptions extends Pick<ServiceOptions, "env" | "admin_key_digests" | "holder"> {
  file: string;
  url: string;
  workspaces: KvWorkspaces;
}

/** The service under one policy file, as that file changes. */
export class Serving {
  fetch!: Handler;
  /** Resolves once the ledger knows of the first policy. */
  readonly started: Promise<void>;
  #dispatcher: Dispatcher | undefined;

  constructor(rulebook: Rulebook, private readonly options: ServingOptions) {
    this.started = this.replace(rulebook);
    Deno.unrefTimer(setInterval(() => this.#dispatcher?.flush(DEFAULT_WORKSPACE), POLL_MS));
  }

  /** Every request from now on meets this policy, unless a pushed one hides it. It never rejects. */
  async replace(policy: Rulebook): Promise<void> {
    const { url, workspaces, ...options } = this.options;
    const { storeOf } = workspaces;
    const service = new Service({ ...options, policy, storeOf, onPushed: (...news) => this.#announce(...news) });
    const app = createApp(service);
    this.fetch = (request) => app.fetch(request);
    await this.#dispatcher?.stop();
    try {
      await service.policies.record(DEFAULT_WORKSPACE, storeOf(DEFAULT_WORKSPACE));
      for await (const workspace of workspaces.names()) await service.policies.refresh(workspace, storeOf(workspace));
    } catch (error) {
      // A ledger that cannot be written can still be read, and the first request that writes does this again.
      console.error((error as Error).message);
    }
    this.#dispatcher = new Dispatcher(service, { url, workspaces: () => workspaces.names() });
  }

  #announce(workspace: string, digest: string | undefined): void {
    const { file } = this.options;
    console.log(
      digest === undefined
        ? `The workspace "${workspace}" is under ${file} again.`
        : `A pushed policy (digest ${digest.slice(0, 12)}) hides ${file} in the workspace "${workspace}". ` +
          `"tollgate policy remove" ends that.`,
    );
  }
}
