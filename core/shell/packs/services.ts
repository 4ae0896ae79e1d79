import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

const ENGINES = "docker|podman|nerdctl";
const REMOVE = "delete|destroy|remove|rm|purge|unset";
const SQL_CLIENTS = "psql|pgcli|mysql|mariadb|mycli|sqlite3|duckdb|sqlcmd|clickhouse*|cockroach|cqlsh|snowsql|bq|" +
  "wrangler|turso";

export const cloud: Pack = {
  description: "Deleting cloud resources, clusters, and containers' data.",
  rules: [
    {
      id: "cloud.delete",
      any: [
        {
          command: "aws * delete-*|terminate-*|deregister-*|purge-*|batch-delete-*|schedule-key-deletion|close-account",
        },
        { command: "aws s3 rm|rb" },
        { command: "aws s3 sync", flags: ["--delete"] },
        { command: `az|gcloud|doctl|hcloud|oci|linode-cli|eksctl|openstack ** ${REMOVE}|delete-batch` },
        { command: "gsutil|bq|s3cmd|rclone rm|rb|del|delete|purge" },
        { command: `fly|flyctl|vercel|railway|vault|wrangler|supabase|heroku|netlify ** ${REMOVE}` },
        { command: "heroku|netlify|firebase *:delete|*:destroy|*:remove|*:rm|*:unset|*:reset|*:disable" },
      ],
      except: { any: [rehearsal("-h"), { command: "gcloud|az config|help|components|extension" }] },
      action: "HOLD",
      message: "This deletes a cloud resource. Show the user what would go, with a list or a dry run.",
      examples: { stops: ["aws ec2 terminate-instances", "az group delete -n a"], passes: ["aws s3 ls"] },
    },
    {
      id: "cloud.infrastructure",
      any: [
        { command: "terraform|tofu|terragrunt|pulumi|cdk|cdktf|sst|vagrant ** destroy|force-unlock" },
        { command: "terraform|tofu|terragrunt apply", flags: ["-destroy", "-auto-approve", "--auto-approve"] },
        { command: "terraform|tofu|pulumi state|workspace|stack rm|delete|push" },
        { command: "serverless|sls|sst|sam remove|delete" },
      ],
      except: rehearsal("-help", "-dry-run", "--preview-only"),
      action: "HOLD",
      message: "This can destroy infrastructure or its state. Make a plan, and show it to the user.",
      examples: { stops: ["terraform destroy"], passes: ["terraform plan -destroy"] },
    },
    {
      id: "cloud.cluster",
      any: [
        { command: "kubectl|oc delete|drain" },
        { command: "kubectl|oc|helm apply|replace|upgrade", flags: ["--force", "--prune"] },
        { command: "kubectl|oc scale", flags: ["--replicas=0"] },
        { command: "helm uninstall|delete|del|un" },
        { command: "kubeadm reset" },
      ],
      except: rehearsal("-h"),
      action: "HOLD",
      message: "This deletes or stops what runs in a cluster. Use --dry-run, and show the user.",
      examples: { stops: ["kubectl -n a delete pod b"], passes: ["kubectl delete ns a --dry-run=client"] },
    },
    {
      id: "cloud.containers",
      any: [
        { command: `${ENGINES} volume|stack|service rm|remove|prune` },
        { command: `${ENGINES} * prune`, flags: ["-a", "--all", "--volumes"] },
        { command: `${ENGINES} system reset` },
        { command: `${ENGINES} compose down|rm`, flags: ["-v", "--volumes"] },
        { command: "docker-compose|podman-compose down|rm", flags: ["-v", "--volumes"] },
        { command: `${ENGINES} rm|rmi`, flags: ["-f", "--force", "-v"], paths: ["unknown"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This deletes containers' data. Remove containers by name, and keep their volumes.",
      examples: { stops: ["docker compose down -v", "docker rm -f $(docker ps -aq)"], passes: ["docker compose down"] },
    },
    {
      id: "cloud.privileged",
      command: `${ENGINES} run|create|exec`,
      flags: ["--privileged", "-v=/:*", "--volume=/:*"],
      action: "HOLD",
      message: "This gives a container the whole machine. Mount only the project, and add single capabilities.",
      examples: { stops: ["docker run -v /:/host alpine"], passes: ["docker run -v .:/app alpine"] },
    },
  ],
};

export const database: Pack = {
  description: "Dropping, truncating or flushing through a database's client.",
  rules: [
    {
      id: "database.drop",
      any: [
        {
          command: SQL_CLIENTS,
          text: [
            String.raw`(?im)(^|[;\s=])(drop\s+(table|database|schema|keyspace|column|owned)\s|truncate\s+[\w"])`,
            String.raw`(?i)\b(delete\s+from\s+[\w."]+\s*(;|$|\s-)|delete\s+from\s+\S+\s+where\s+(1\s*=\s*1|true)\b)`,
          ],
        },
        { command: "mongo|mongosh", text: [String.raw`\.drop(Database)?\(|\.(deleteMany|remove)\(\s*(\{\s*\})?\s*\)`] },
        { command: "redis-cli|valkey-cli", text: [String.raw`(?i)\bflush(all|db)\b`] },
        { command: "dropdb|dropuser|pg_dropcluster" },
        { command: "etcdctl del", flags: ["--prefix"] },
        { command: "kafka-topics*", flags: ["--delete"] },
        { command: "mysqladmin", operands: ["drop"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This destroys stored data. Write a migration, or delete with a WHERE clause.",
      examples: { stops: ["psql -c 'DROP TABLE a'", "redis-cli FLUSHALL"], passes: ["psql -c 'SELECT * FROM drops'"] },
    },
    {
      id: "database.reset",
      any: [
        { command: "prisma|supabase migrate|db reset" },
        { command: "prisma db push", flags: ["--force-reset", "--accept-data-loss"] },
        { command: "rails|rake|php", operands: ["db:drop*", "db:reset", "db:purge", "db:wipe", "migrate:fresh"] },
        { command: "python *manage.py flush|reset_db" },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This empties the database. Apply migrations without a reset.",
      examples: { stops: ["npx prisma migrate reset"], passes: ["rails db:migrate"] },
    },
  ],
};

export const publishing: Pack = {
  description: "Publishing or withdrawing a package, and deleting a repository or a release.",
  rules: [
    {
      id: "publishing.package",
      any: [
        {
          command: "npm|pnpm|yarn|bun|deno|jsr|cargo|poetry|uv|hatch|flit|vsce|lerna publish|unpublish|deprecate|yank",
        },
        { command: "npm owner|dist-tag|access rm|remove|revoke" },
        { command: "yarn npm|workspace|workspaces ** publish|unpublish" },
        { command: "gem|twine|nuget push|yank|upload" },
        { command: "dotnet nuget push|delete" },
      ],
      except: rehearsal(),
      action: "HOLD",
      message:
        "This changes a public registry, and cannot be undone. Use --dry-run, and leave the release to the user.",
      examples: { stops: ["npm publish"], passes: ["npm publish --dry-run"] },
    },
    {
      id: "publishing.repository",
      any: [
        { command: "gh|glab repo delete|archive|rename|transfer" },
        { command: "gh|glab release|secret|variable|issue|gist|ssh-key delete|delete-asset|remove" },
        { command: "gh repo edit", flags: ["--visibility"] },
        { command: "gh|glab api", flags: ["-X=DELETE", "--method=DELETE"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This deletes or exposes something on the code host. Leave it for the user.",
      examples: { stops: ["gh repo delete a/b"], passes: ["gh repo view a/b"] },
    },
  ],
};
