import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

const SQL_CLIENTS = "psql|pgcli|mysql|mariadb|mycli|sqlite3|duckdb|sqlcmd|clickhouse*|cockroach|cqlsh|snowsql|bq|" +
  "wrangler|turso|sqlplus|usql|litecli|trino|presto|beeline|spark-sql|heroku|influx";
const DROPPED = "table|database|schema|keyspace|column|owned|(materialized )?view|index|role|user|measurement";
/** Where a statement can start: not inside a string, but perhaps straight after `-c` or `-e`. */
const START = String.raw`(?im)(^|[;\s=]|(^|\s)-[ce])`;
/** A table's name, in any dialect's quotes. */
const TABLE = '[\\w."`\\[\\]]+';

const RESET_TASKS = [
  ...["*:drop", "db:drop:*", "db:reset", "db:purge", "db:wipe", "db:schema:load", "db:truncate_all", "*:undo:all"],
  ...["*migrate:fresh", "*migrate:refresh", "*migrate:reset", "ecto.drop", "ecto.reset"],
];

export const database: Pack = {
  description: "Dropping, truncating or flushing through a database's client.",
  rules: [
    {
      id: "database.drop",
      any: [
        {
          command: SQL_CLIENTS,
          text: [
            String.raw`${START}(drop\s+(${DROPPED})\s|truncate\s+${TABLE}|alter\s+table\s+\S+\s+drop\s)`,
            String.raw`${START}delete\s+from\s+(only\s+)?${TABLE}(\s*(;|$|\s-)|\s+where\s+(1\s*=\s*1|true)\b)`,
            // An update with no WHERE clause.
            String.raw`(?i)\bupdate\s+${TABLE}\s+set(,?\s*\w+\s*=\s*('[^']*'|\w+\b))+\s*(;|$)`,
          ],
        },
        { command: "mongo|mongosh", text: [String.raw`\.drop(Database)?\(|\.(deleteMany|remove)\(\s*(\{\s*\})?\s*\)`] },
        { command: "redis-cli|valkey-cli", text: [String.raw`(?i)\b(flush(all|db)|shutdown)\b`] },
        { command: "redis-cli|valkey-cli del|DEL|unlink|UNLINK", paths: ["unknown"] },
        { command: "cypher-shell", text: [String.raw`(?i)\(\w+\)\s+detach\s+delete\b`] },
        { command: "pg_restore|mongorestore", flags: ["--clean", "--drop"] },
        { command: "influx ** delete" },
        { command: "rabbitmqctl reset|force_reset|purge_queue|delete_*" },
        { command: "dropdb|dropuser|pg_dropcluster" },
        { command: "etcdctl del", flags: ["--prefix"] },
        { command: "kafka-topics*", flags: ["--delete"] },
        { command: "mysqladmin", operands: ["drop"] },
      ],
      except: { any: [rehearsal(), { command: "sqlite3|duckdb :memory:" }] },
      action: "HOLD",
      message: "This destroys stored data. Write a migration, or delete with a WHERE clause.",
    },
    {
      id: "database.reset",
      any: [
        { command: "prisma|supabase migrate|db reset" },
        { command: "prisma db push", flags: ["--force-reset", "--accept-data-loss"] },
        { command: "rails|rake|php|artisan|sail|console|sequelize*|typeorm*|mix", operands: RESET_TASKS },
        { command: "python *manage.py flush|reset_db" },
        { command: "python *manage.py migrate * zero" },
        { command: "manage.py|django-admin flush|reset_db" },
        { command: "flyway|liquibase|dbmate|goose|migrate|drizzle-kit clean|drop|drop-all|dropAll|reset" },
        { command: "dotnet|diesel|sqlx ** database drop|reset" },
        { command: "alembic downgrade base" },
        { command: "knex migrate:rollback", flags: ["--all"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This empties the database. Apply migrations without a reset.",
    },
  ],
};
