/** Whether an editor takes a file for a policy by its name. */
export const isPolicyFile = (path: string): boolean => /(^|[/\\.])tollgate\.(ya?ml|json)$/i.test(path);

/** The same names, for an editor to select files by. */
export const POLICY_FILE_GLOB = "**/{tollgate,*.tollgate}.{yaml,yml,json}";
