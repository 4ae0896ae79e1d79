/** As in `1 test` and `2,000 tests`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `toLocaleString` would load the locale data, which takes longer than a short run. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** As in `2027-01-02T11:30:00Z`. */
export function isoSeconds(time_ms: number): string {
  return new Date(time_ms).toISOString().replace(/\.\d+/, "");
}

export function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
