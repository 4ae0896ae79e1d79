import { Api, type ApiError } from "./api.ts";
import { Dashboard } from "./dashboard.ts";
import { byId, setText } from "./dom.ts";
import { askForKey, openSession } from "./session.ts";

const POLL_MS = 2000;
const WRONG_KEY = "That is not this service’s admin key.";

function showConnection(failure?: Error): void {
  const status = byId("connection");
  setText(byId("outage"), failure ? `${failure.message} Trying again…` : "");
  status.classList.toggle("lost", failure !== undefined);
  setText(status, failure ? "Out of date" : "Live");
  byId("toolbar").hidden = false;
}

/** A tab in the background asks nothing, since hosts count every request. */
function untilNextPoll(): Promise<unknown> {
  return new Promise((resolve) => {
    document.onvisibilitychange = () => document.hidden || resolve(undefined);
    setTimeout(() => document.hidden || resolve(undefined), POLL_MS);
  });
}

async function watch(dashboard: Dashboard): Promise<void> {
  while (true) {
    try {
      await dashboard.refresh();
      byId("dashboard").hidden = false;
      showConnection();
    } catch (error) {
      const { status } = error as ApiError;
      if (status === 401 || status === 403) return askForKey(WRONG_KEY);
      showConnection(error as Error);
    }
    await untilNextPoll();
  }
}

const { key, workspace } = openSession();
if (key === null) askForKey();
// No header can carry any other character.
else if (!/^[ -~]+$/.test(key)) askForKey(WRONG_KEY);
else watch(new Dashboard(new Api(key, workspace)));
