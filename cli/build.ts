import { join } from "node:path";
import { describeFailedTests, type PolicyDocument, Rulebook } from "../core/policy/mod.ts";
import { ADMIN_KEY_VARIABLE } from "../edge/variables.ts";
import { loadPolicyFile } from "../policy-file/load.ts";
import { bundle } from "./bundle.ts";
import { defineCommand, didYouMean, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { type Target, TARGETS } from "./targets.ts";

const BANNER = "// Written by `tollgate build`. To change it, change the policy and build again.\n";

function targetOf([platform, ...rest]: string[]): Target {
  const platforms = Object.keys(TARGETS);
  if (platform === undefined || rest.length > 0) throw new UsageError(`Name one platform: ${platforms.join(" or ")}.`);
  if (Object.hasOwn(TARGETS, platform)) return TARGETS[platform];
  throw new UsageError(`Unknown platform ${platform}.${didYouMean(platform, platforms)}`);
}

/** Resolves with the number of tests. */
async function passTests(document: PolicyDocument, path: string): Promise<number> {
  const failures = await describeFailedTests(new Rulebook(document));
  if (failures) throw new UserError(`Nothing was built from ${path}. ${failures}`);
  return document.tests?.length ?? 0;
}

function readIfPresent(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** Says whether an earlier build's configuration, which its owner may have edited, was kept. */
function writeFolder(
  folder: string,
  { main, configName, config }: Target,
  name: string,
  variables: Record<string, string>,
  code: string,
): boolean {
  Deno.mkdirSync(folder, { recursive: true });
  const earlierCode = readIfPresent(join(folder, main));
  const earlierConfig = readIfPresent(join(folder, configName));
  const hasConfig = earlierConfig !== undefined;
  if (earlierCode === undefined ? hasConfig : !earlierCode.startsWith(BANNER.trim())) {
    const stranger = join(folder, earlierCode === undefined ? configName : main);
    throw new UserError(`${stranger} is not from an earlier build. Choose another folder with --out.`);
  }
  for (const [variable, value] of Object.entries(variables)) {
    if (!hasConfig || new RegExp(`"${variable}"\\s*:\\s*"${value}"`).test(earlierConfig)) continue;
    throw new UserError(
      `${
        join(folder, configName)
      } is kept, and does not set ${variable} to "${value}". A workspace never moves, and in ` +
        'another jurisdiction it starts empty. If you mean that, set the variable there, under "vars".',
    );
  }
  Deno.writeTextFileSync(join(folder, main), BANNER + code);
  if (!hasConfig) {
    Deno.writeTextFileSync(join(folder, configName), `${JSON.stringify(config(name, variables), null, 2)}\n`);
  }
  return hasConfig;
}

function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export default defineCommand({
  usage: ["cloudflare [--policy FILE] [--out DIR]", "deno [--policy FILE] [--out DIR]"],
  details: "Checks the policy, runs its tests, and writes a folder that needs nothing else. Building again replaces\n" +
    "the bundle, and keeps the folder's configuration file.",
  options: {
    policy: POLICY_OPTION,
    out: { value: "DIR", description: "The folder to write (default: dist/PLATFORM)" },
    name: { value: "NAME", default: "tollgate", description: "The Worker's or app's name, in a new folder" },
    jurisdiction: { value: "WHERE", choices: ["eu", "fedramp"], description: "Cloudflare keeps each ledger within it" },
    "location-hint": {
      value: "WHERE",
      choices: ["wnam", "enam", "sam", "weur", "eeur", "apac", "oc", "afr", "me"],
      description: "Cloudflare makes new ledgers near it",
    },
  },
  async run({ policy, out, name, jurisdiction, "location-hint": hint }, operands): Promise<void> {
    const target = targetOf(operands);
    if (!/^[a-z0-9][a-z0-9-]{0,53}$/.test(name)) {
      throw new UsageError("--name takes lower-case letters, digits and hyphens.");
    }
    const variables = {
      ...jurisdiction && { TOLLGATE_JURISDICTION: jurisdiction },
      ...hint && { TOLLGATE_LOCATION_HINT: hint },
    };
    if (target !== TARGETS.cloudflare && (jurisdiction ?? hint)) {
      throw new UsageError("--jurisdiction and --location-hint go only with cloudflare.");
    }
    const document = await loadPolicyFile(policy);
    const passed = await passTests(document, policy);
    const folder = out ?? join("dist", operands[0]);
    const keptConfig = writeFolder(folder, target, name, variables, await bundle(target.entry(document)));
    const tokens = Object.values(document.mcp_servers ?? {}).flatMap(({ token_env }) => token_env ?? []);
    const receivers = (document.notify ?? []).flatMap(({ url_env, secret_env }) => [url_env, secret_env ?? []].flat());
    const steps = target.nextSteps(name, [...new Set([ADMIN_KEY_VARIABLE, ...tokens, ...receivers])]);
    console.log(`${policy} is valid, and passes ${passed} ${passed === 1 ? "test" : "tests"}.
Wrote ${join(folder, target.main)}, and ${keptConfig ? "kept" : "wrote"} ${join(folder, target.configName)}.

Next, with a long random text of your own as ${ADMIN_KEY_VARIABLE}${target.needs ? `, and ${target.needs}` : ""}:
${[`cd ${shellWord(folder)}`, ...steps].map((step) => `  ${step}`).join("\n")}`);
  },
});
