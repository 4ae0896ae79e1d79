/** Whether an editor takes a file for a policy by its name. */
export const isPolicyFile = (path: string): boolean => /(^|[/\\.])tollgate\.(ya?ml|json)$/i.test(path);
