import type { PersonRole } from "../core/ledger/mod.ts";

/** What a route may ask of a key. */
const PERMISSIONS = {
  call: "ask about an agent's calls",
  read: "read the state, the audit chain, the policy and the metrics",
  approve: "see and answer holds",
  operate: "freeze agents, reset spend and clear sessions",
  deploy: "change the policy",
  administer: "manage keys, reset everything and prune the audit chain",
} as const;

export type Permission = keyof typeof PERMISSIONS;
export type Role = "admin" | "agent" | PersonRole;

export const ROLES: Record<Role, Permission[]> = {
  agent: ["call"],
  viewer: ["read"],
  approver: ["read", "approve"],
  operator: ["read", "approve", "operate"],
  deployer: ["read", "deploy"],
  admin: Object.keys(PERMISSIONS) as Permission[],
};

/** The roles that have any of the permissions. */
export function rolesWith(permissions: Permission[]): Role[] {
  return (Object.keys(ROLES) as Role[]).filter((role) => permissions.some((each) => ROLES[role].includes(each)));
}
