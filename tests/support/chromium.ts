import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The machine's Chromium, able to reach 127.0.0.1 and no named host. */
export function launchChromium(): Promise<Browser> {
  const executablePath = Deno.env.get("PATH")!.split(delimiter).map((folder) => join(folder, "chromium")).find(
    existsSync,
  );
  if (!executablePath) throw new Error("This test needs `chromium` on PATH.");
  return chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    // People's browsers have this cache, and Playwright turns it off.
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
}
