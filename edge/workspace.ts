export const DEFAULT_WORKSPACE = "default";
export const WORKSPACE_HEADER = "Tollgate-Workspace";
export const WORKSPACE_RULE =
  "1 to 64 letters, digits, dots, hyphens or underscores, and starts with a letter or digit";

export const WORKSPACE_PATTERN = /^[A-Za-z0-9][\w.-]{0,63}$/;

export function isWorkspace(name: string): boolean {
  return WORKSPACE_PATTERN.test(name);
}

export function checkWorkspace(name: string): string {
  if (!isWorkspace(name)) throw new TypeError(`A workspace's name is ${WORKSPACE_RULE}.`);
  return name;
}
