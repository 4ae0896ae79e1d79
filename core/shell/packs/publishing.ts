import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

const PUBLISHERS = "npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|vsce|ovsx|cargo|poetry|uv|pdm|hatch|flit|maturin|" +
  "gradle|gradlew|sbt";

export const publishing: Pack = {
  description: "Publishing or withdrawing a package, and deleting a repository or a release.",
  rules: [
    {
      id: "publishing.package",
      any: [
        { command: `${PUBLISHERS} publish|unpublish|deprecate|yank` },
        { command: "cargo +* publish|yank" },
        { command: "npm owner|dist-tag|access rm|remove|revoke" },
        { command: "npm owner|token add|create" },
        { command: "cargo|gem owner", flags: ["-a", "--add", "-r", "--remove"] },
        { command: "dart|flutter|pod pub|trunk publish|push|delete" },
        { command: "mvn|mvnw|mix ** deploy|release:perform|hex.publish" },
        { command: "python upload", flags: ["-m=twine"] },
        { command: "semantic-release" },
        { command: "goreleaser release" },
        { command: "yarn npm|workspace|workspaces ** publish|unpublish" },
        { command: "gem|twine|nuget|helm|docker|podman push|yank|upload" },
        { command: "dotnet nuget push|delete" },
      ],
      except: rehearsal("--snapshot"),
      action: "HOLD",
      message:
        "This changes a public registry, and cannot be undone. Use --dry-run, and leave the release to the user.",
    },
    {
      id: "publishing.repository",
      any: [
        { command: "gh|glab repo delete|archive|rename|transfer" },
        {
          command: "gh|glab release|secret|variable|issue|gist|*-key|run|project|codespace delete|delete-asset|remove",
        },
        { command: "gh pr merge", flags: ["--admin"] },
        { command: "gh repo sync", flags: ["--force"] },
        { command: "gh repo edit", flags: ["--visibility"] },
        { command: "gh|glab api", flags: ["-X=DELETE", "--method=DELETE"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This deletes or exposes something on the code host. Leave it for the user.",
    },
  ],
};
