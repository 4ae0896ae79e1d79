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
