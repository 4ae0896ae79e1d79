// What the starter policy does to real files, read as a tool's result and written as a tool's arguments.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { Gate, type GovernanceDecision, scan } from "../../mod.ts";
import { type Part, partOf } from "./rows.ts";
import { printHeading, printMatch, printRow } from "./table.ts";

const STARTER = new URL("../../examples/starter.tollgate.yaml", import.meta.url);
/** No model reads a larger file in one piece. */
const LARGEST_FILE = 1 << 20;
const WEB_PAGE = /\.x?html?$/i;
const TEST_SOURCE = /(?:^|[\\/_.-])(?:tests?|specs?)(?:[\\/_.-]).*(?<=\.(?:[cm]?[jt]sx?|py|go|rb|rs|java|php))$/i;

interface Trial {
  path: string;
  part: Part;
  isWithheld: boolean;
  isRedacted: boolean;
  isRefused: boolean;
}

/** The files below a folder, in an order that is mixed but always the same. */
function filesIn(folder: string): string[] {
  const digest = (path: string) => createHash("sha256").update(path.slice(folder.length)).digest("hex");
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => ({ path, order: digest(path) })).sort((a, b) => a.order < b.order ? -1 : 1).map(({ path }) => path);
}

/** Up to `most` different texts from each folder. */
function* textsIn(folders: string[], most: number): Generator<{ path: string; text: string }> {
  const seen = new Set<string>();
  for (const folder of folders) {
    const limit = seen.size + most;
    for (const path of filesIn(folder)) {
      if (seen.size >= limit) break;
      const text = statSync(path).size <= LARGEST_FILE ? readFileSync(path, "utf8") : "";
      const digest = createHash("sha256").update(text).digest("base64");
      if (text === "" || text.includes("\0") || seen.has(digest)) continue;
      seen.add(digest);
      yield { path, text };
    }
  }
}

function printHits(path: string, text: string, { findings }: GovernanceDecision): void {
  const matches = scan(text).filter(({ kind }) => findings.some((finding) => finding.kind === kind));
  console.log(path);
  for (const match of matches.slice(0, 4)) printMatch(" ", text, match);
}

/** Prints the table for folders of real files. Returns whether every target is met. */
export async function reportFiles(folders: string[], most: number, showsHits: boolean): Promise<boolean> {
  const gate = new Gate(parse(readFileSync(STARTER, "utf8")));
  const trials: Trial[] = [];
  for (const { path, text } of textsIn(folders, most)) {
    const part = partOf(text);
    const { decision, result } = await gate.screen({ tool: "read_file", session: "read" }, { result: text });
    const write = await gate.check({ tool: "write_file", session: "write", args: { content: text } });
    if (write.allowed) await gate.complete(write, { result: "" });
    const isWithheld = decision?.allowed === false;
    trials.push({ path, part, isWithheld, isRedacted: !isWithheld && result !== text, isRefused: !write.allowed });
    if (showsHits && part === "tuning" && decision) printHits(path, text, decision);
  }
  if (trials.length === 0) throw new Error(`There is no text file in ${folders.join(", ")}.`);

  const share = (fate: "isWithheld" | "isRedacted" | "isRefused", paths = /./) =>
    trials.filter(({ path }) => paths.test(path)).map((trial) => ({ part: trial.part, isHit: trial[fate] }));
  printHeading();
  return [
    printRow("Files withheld", share("isWithheld"), { atMost: 0.15 }),
    printRow("… of web pages", share("isWithheld", WEB_PAGE), { atMost: 1 }),
    printRow("… of test sources", share("isWithheld", TEST_SOURCE)),
    printRow("Files with something redacted", share("isRedacted")),
    printRow("Files refused as a write", share("isRefused"), { atMost: 0.8 }),
    printRow("… of web pages", share("isRefused", WEB_PAGE)),
    printRow("… of test sources", share("isRefused", TEST_SOURCE)),
  ].every(Boolean);
}
