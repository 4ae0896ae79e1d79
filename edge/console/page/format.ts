const AMOUNT = new Intl.NumberFormat(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 9 });
const COUNT = new Intl.NumberFormat();
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatAmount = (amount: number): string => AMOUNT.format(amount);
export const formatCount = (count: number): string => COUNT.format(count);

/** The time of day, with the date unless that is today. */
export function formatTime(timestampMs: number): string {
  const isToday = new Date(timestampMs).toDateString() === new Date().toDateString();
  return (isToday ? TIME : DAY_AND_TIME).format(timestampMs);
}

/** How long until a time, as in "12 min". */
export function formatWait(timestampMs: number): string {
  const minutes = Math.max(1, Math.round((timestampMs - Date.now()) / 60_000));
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} hours` : `${Math.round(minutes / 1440)} days`;
}
