// What `tollgate build` writes for each platform.
import type { PolicyDocument } from "../core/policy/mod.ts";

export const COMPATIBILITY_DATE = "2026-12-01";

/** A Worker must also reach Workers of its own zone, as an MCP server or a receiver of events may be. */
const COMPATIBILITY_FLAGS = ["global_fetch_strictly_public"];

export interface Target {
  /** The bundle's file name. */
  main: string;
  /** The source of the bundle's entry point. */
  entry(policy: PolicyDocument): string;
  configName: string;
  config(name: string, variables: Record<string, string>): object;
  /** What the steps need beside the admin key. */
  needs?: string;
  /** What to run in the folder. `secrets` are the variables that must be set. */
  nextSteps(name: string, secrets: string[]): string[];
}

/** Parsed rather than written as an object, in which a key named `__proto__` would be lost. */
const literal = (policy: PolicyDocument) => `JSON.parse(${JSON.stringify(JSON.stringify(policy))})`;

export const TARGETS: Record<string, Target> = {
  cloudflare: {
    main: "worker.js",
    entry: (policy) =>
      `import { createWorker } from "./edge/cloudflare.ts";
      export { Ledger } from "./edge/cloudflare.ts";
      export default createWorker(${literal(policy)});`,
    configName: "wrangler.json",
    config: (name, vars) => ({
      name,
      main: "worker.js",
      compatibility_date: COMPATIBILITY_DATE,
      compatibility_flags: COMPATIBILITY_FLAGS,
      no_bundle: true,
      durable_objects: { bindings: [{ name: "LEDGER", class_name: "Ledger" }] },
      migrations: [{ tag: "v1", new_sqlite_classes: ["Ledger"] }],
      ...Object.keys(vars).length > 0 && { vars },
    }),
    nextSteps: (_name, secrets) => ["npx wrangler deploy", ...secrets.map((each) => `npx wrangler secret put ${each}`)],
  },
  deno: {
    main: "main.js",
    entry: (policy) =>
      `import { serveFromEnvironment } from "./edge/deno.ts";
      await serveFromEnvironment(${literal(policy)});`,
    configName: "deno.json",
    // `deno deploy create` adds the "deploy" block, which Deno refuses without an organisation.
    config: () => ({ unstable: ["kv", "no-legacy-abort"] }),
    needs: "your organisation's name as DENO_DEPLOY_ORG",
    nextSteps: (name, secrets) => [
      // It publishes at once. With no ledger yet, that first revision answers only 503.
      `deno deploy create --org "$DENO_DEPLOY_ORG" --app ${name} --source local --region us \\
    --do-not-use-detected-build-config --runtime-mode dynamic --entrypoint main.js \\
    --install-command true --build-command true --pre-deploy-command true --build-timeout 5 --build-memory-limit 1024`,
      `deno deploy database provision ${name}-ledger --kind denokv`,
      `deno deploy database assign ${name}-ledger --app ${name}`,
      ...secrets.map((each) => `deno deploy env add ${each} "$${each}" --secret`),
      "deno deploy --prod",
    ],
  },
};
