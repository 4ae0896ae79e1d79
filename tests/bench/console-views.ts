// @ts-nocheck: tests are untyped
// How long each view of the console takes to appear in Chromium, over a million entries of 500 agents.
import { launchChromium } from "../support/chromium.ts";
import { ADMIN_KEY } from "../support/server.ts";
import { figure, median, report } from "./measure.ts";

const TARGET_MS = 300;
const ROUNDS = 3;
const POLICY = {
  policies: [
    { type: "tool_blocklist", blocked: ["rm"] },
    { type: "require_approval", tools: ["pay"] },
    { type: "budget", per: "agent", period: "day", limit: 10 },
  ],
};

/** Each view's address, and something that it shows only once it has its data. */
const VIEWS = {
  "activity": ".entry",
  "activity?agent=agent-9&outcome=denied": ".entry",
  "approvals": "article .value",
  "sessions": "tbody tr",
  "sessions?period=all": "tbody tr",
  "sessions?session=wanted": ".entry",
  "agents": "tbody tr",
  "agents?period=all": "tbody tr",
  "users": "tbody tr",
  "policy": ".item .badge.bad",
  "budgets": ".meter",
};

/** Runs in the page. Follows a link, and times the first painted frame that has the view. */
async function follow([href, selector]) {
  const frame = () => new Promise(requestAnimationFrame);
  const click = (href) => {
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  };
  click("/console/nowhere");
  await frame();
  const started = performance.now();
  click(href);
  do await frame(); while (!document.querySelector(selector));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
}

export async function timeViews({ gate, url }) {
  await gate.policy.push(POLICY);
  for (const tool of ["search", "pay"]) {
    const call = (_, index) => gate.check({ tool, agent: `agent-${index}`, user: `user-${index}`, args: { index } });
    await Promise.all(Array.from({ length: 500 }, call));
  }
  await using browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`${url}/console/nowhere#key=${ADMIN_KEY}`);
  await page.getByText("500", { exact: true }).waitFor();
  for (const [view, selector] of Object.entries(VIEWS)) {
    const times = [];
    for (let round = 0; round <= ROUNDS; round++) {
      times.push(await page.evaluate(follow, [`/console/${view}`, selector]));
    }
    const usual = median(times.slice(1));
    const measured = `${figure(usual)} ms (${figure(times[0])} ms the first time)`;
    report({ work: `From click to paint: \`${view}\``, measured, target: `${TARGET_MS} ms`, met: usual <= TARGET_MS });
  }
}
