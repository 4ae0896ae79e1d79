// Whose console this is. Any change of key or workspace loads the page afresh, so nothing of the last one can linger.
import { DEFAULT_WORKSPACE, isWorkspace, WORKSPACE_RULE } from "../../workspace.ts";
import { byId, element, onSubmit } from "./dom.ts";
import { showProblem } from "./problem.ts";

const KEY = "tollgate.key";
const WORKSPACES = "tollgate.workspaces";
const MOST_WORKSPACES = 20;

/** Moves a key from the address to this tab's storage, before it can be bookmarked or copied. */
function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return false;
  sessionStorage.setItem(KEY, key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

function offerWorkspaces(current: string): void {
  const input = byId<HTMLInputElement>("workspace");
  const earlier = localStorage.getItem(WORKSPACES)?.split(" ") ?? [];
  const names = [...new Set([current, DEFAULT_WORKSPACE, ...earlier])].filter(isWorkspace).slice(0, MOST_WORKSPACES);
  localStorage.setItem(WORKSPACES, names.join(" "));
  byId("workspaces").append(...names.map((value) => element("option", { value })));
  input.value = current;
  onSubmit("workspace-form", () => {
    const workspace = input.value.trim();
    // The browser may restore this page as it was left, and it must then name its own workspace.
    input.value = current;
    if (isWorkspace(workspace)) location.search = `?workspace=${workspace}`;
    else showProblem(`A workspace’s name is ${WORKSPACE_RULE}.`);
  });
}

export function askForKey(problem = ""): void {
  sessionStorage.removeItem(KEY);
  showProblem(problem);
  byId("dashboard").hidden = byId("toolbar").hidden = true;
  byId("sign-in").hidden = false;
  byId("key").focus();
}

/** Wires up signing in and out and the workspace chooser, and gives what they hold. */
export function openSession(): { key: string | null; workspace: string } {
  const workspace = new URLSearchParams(location.search).get("workspace") ?? DEFAULT_WORKSPACE;
  takeKeyFromAddress();
  offerWorkspaces(workspace);
  addEventListener("hashchange", () => takeKeyFromAddress() && location.reload());
  onSubmit("sign-in", () => {
    sessionStorage.setItem(KEY, byId<HTMLInputElement>("key").value.trim());
    location.reload();
  });
  byId("sign-out").onclick = () => {
    sessionStorage.removeItem(KEY);
    location.reload();
  };
  return { key: sessionStorage.getItem(KEY), workspace };
}
