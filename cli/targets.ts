// What `tollgate build` writes for each platform.
import type { PolicyDocument } from "../core/policy/mod.ts";

export const COMPATIBILITY_DATE = "2026-12-01";

export interface Target {
  /** The bundle's file name. */
  main: string;
  /** The source of the bundle's entry point. */
  entry(policy: PolicyDocument): string;
  configName: string;
  config(name: string): object;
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
    config: (name) => ({
      name,
      main: "worker.js",
      compatibility_date: COMPATIBILITY_DATE,
      no_bundle: true,
      durable_objects: { bindings: [{ name: "LEDGER", class_name: "Ledger" }] },
      migrations: [{ tag: "v1", new_sqlite_classes: ["Ledger"] }],
    }),
    nextSteps: (_name, secrets) => ["npx wrangler deploy", ...secrets.map((each) => `npx wrangler secret put ${each}`)],
  },
  deno: {
    main: "main.js",
    entry: (policy) =>
      `import { serveFromEnvironment } from "./edge/deno.ts";
      await serveFromEnvironment(${literal(policy)});`,
    configName: "deno.json",
    config: () => ({
      unstable: ["kv", "no-legacy-abort"],
      deploy: { runtime: { type: "dynamic", entrypoint: "main.js" } },
    }),
    nextSteps: (name, secrets) => [
      `deno deploy create --app ${name} --source local --runtime-mode dynamic --entrypoint main.js --region us`,
      `deno deploy database provision ${name}-ledger --kind denokv`,
      `deno deploy database assign ${name}-ledger --app ${name}`,
      ...secrets.map((each) => `deno deploy env add ${each} "$${each}" --secret`),
      "deno deploy --prod",
    ],
  },
};
