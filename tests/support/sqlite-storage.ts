// @ts-nocheck: tests are untyped
import { DatabaseSync } from "node:sqlite";

/** A Durable Object's storage on this process's SQLite, for what workerd cannot stage: errors and places. */
export function sqliteStorage() {
  const db = new DatabaseSync(":memory:");
  return {
    sql: {
      exec: (query, ...bindings) => query.includes(";") ? db.exec(query) : db.prepare(query).all(...bindings),
      databaseSize: 0,
    },
    transactionSync: (write) => write(),
    setAlarm() {},
  };
}
