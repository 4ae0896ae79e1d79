import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

const CONTROLS = "approve|unfreeze|reset|hook|forget";
const SUBCONTROLS = "approve|forget|unwrap|push|rollback|remove|clear|prune|create|revoke";
/** Programs that only read a file, or whose ways of writing one are known. Any other may rewrite what it is given. */
const READERS = "cat|bat|head|tail|less|more|nl|cut|od|strings|base64|diff|cmp|*grep|rg|ag|jq|yq|*sed|*awk|sort|" +
  "cp|scp|rsync|tar|zip|dd|curl|git|gh|*lint|tollgate";

export const gate: Pack = {
  description: "Changing the policy, the ledger or the host's hook settings.",
  rules: [
    {
      id: "gate.files",
      any: [{ access: ["write"], paths: ["gate"] }, { access: ["delete", "move"], paths: ["gate_folder"] }],
      except: { paths: ["unknown"] },
      action: "DENY",
      message: "This file controls the gate. Tell the user what to change in it.",
    },
    {
      id: "gate.unknown_folder",
      access: ["write"],
      paths: ["gate"],
      any: [{ paths: ["unknown"] }],
      action: "HOLD",
      message: "This may be a file that controls the gate. Write its path out.",
    },
    {
      id: "gate.unknown_program",
      paths: ["gate"],
      any: [{ command: "?*", access: ["read"] }, { command: "npm|pnpm|yarn" }],
      except: {
        any: [{ command: READERS }, { command: "* ** *tollgate" }, { flags: ["--check", "-m=json.tool"] }],
      },
      action: "HOLD",
      message: "This program may rewrite a file that controls the gate. Read it with cat.",
    },
    {
      id: "gate.unguarded_agent",
      command: "claude|codex|gemini|copilot|cursor-agent",
      flags: [
        "--dangerously-skip-permissions",
        "--dangerously-bypass-approvals-and-sandbox",
        "--yolo",
        "--allow-all-tools",
      ],
      action: "HOLD",
      message: "This starts an agent that asks nobody, perhaps outside the gate. Leave the option out.",
    },
    {
      id: "gate.command",
      any: [
        { command: `tollgate ${CONTROLS}` },
        { command: `tollgate * ${SUBCONTROLS}` },
        { command: "tollgate init", flags: ["--force"] },
        { command: `pnpm|yarn|bun|node *tollgate* ** ${CONTROLS}|${SUBCONTROLS}` },
        { command: `deno run ** *tollgate* ** ${CONTROLS}|${SUBCONTROLS}` },
      ],
      except: rehearsal(),
      action: "DENY",
      message: "Only the user may change the gate or answer its holds.",
    },
  ],
};
