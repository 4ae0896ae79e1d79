import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

/** What a program makes again when it is missing, and where hosts have the model keep its plans and notes. */
const DISPOSABLE = [
  ...["~/.cache/?*", "~/Library/Caches/?*", "~/Library/Developer/Xcode/DerivedData*"],
  ...["~/.claude/plans/*", "~/.claude/projects/*/memory/*", "~/.gemini/tmp/*", "~/.copilot/session-state/*"],
];
const LITTER = ["*.pyc", "*.orig", "*.rej", "*.tmp", "*.o", "*.class", "*/__pycache__", "*/.DS_Store"];
const BUILD_OUTPUT = ["dist/*", "build/*", "target/*", "coverage/*", "node_modules/*"];

export const files: Pack = {
  description: "Deleting, moving or re-owning whole trees, and writing outside the project.",
  rules: [
    {
      id: "files.system",
      access: ["delete", "move", "chmod"],
      paths: ["root", "home", "system"],
      action: "DENY",
      message: "This would wreck the system or a home folder. Name the exact files, inside the project.",
    },
    {
      id: "files.repository",
      access: ["delete", "move"],
      paths: ["repository"],
      action: "DENY",
      message: "This would destroy the repository's history. Use git's own commands.",
    },
    {
      id: "files.git_internals",
      access: ["write"],
      files: [
        ".git/HEAD",
        ".git/index",
        ".git/config",
        ".git/packed-refs",
        ".git/hooks*",
        ".git/objects/*",
        ".git/refs/*",
      ],
      except: { files: ["*.lock"] },
      action: "HOLD",
      message: "This can corrupt the repository, or make git run code later. Use git's own commands.",
    },
    {
      id: "files.project",
      access: ["delete", "move", "chmod"],
      paths: ["project"],
      action: "HOLD",
      message: "This affects the whole project. Name the files or folders that you mean.",
    },
    {
      id: "files.outside",
      access: ["delete", "chmod"],
      paths: ["outside"],
      except: { files: DISPOSABLE },
      action: "HOLD",
      message: "This affects a tree outside the project. Work in the project, or in a folder from mktemp -d.",
    },
    {
      id: "files.unknown_target",
      access: ["delete", "chmod"],
      paths: ["unknown"],
      action: "HOLD",
      message: "The target is known only at run time, and may be empty. Write the path out.",
    },
    {
      id: "files.find_delete",
      command: "find",
      flags: ["-delete"],
      access: ["delete"],
      except: {
        any: [{ paths: ["temporary"] }, { files: [...LITTER, ...BUILD_OUTPUT] }, {
          text: ["-empty( -type .)? -delete$"],
        }],
      },
      action: "HOLD",
      message: "This deletes files that nobody has seen. List them first, then remove them by name.",
    },
    {
      id: "files.remote_mirror",
      command: "rsync",
      flags: ["--delete", "--del", "--delete-before", "--delete-during", "--delete-after", "--delete-excluded"],
      text: [String.raw`\s[^\s/]+:\S*$`],
      except: rehearsal("-n"),
      action: "HOLD",
      message: "This deletes files on another machine. Show the user a run with --dry-run.",
    },
    {
      id: "files.wipe",
      any: [{ command: "shred|srm|wipe" }, { command: "mv", operands: ["/dev/null"] }],
      except: { any: [rehearsal(), { paths: ["temporary"] }] },
      action: "HOLD",
      message: "This destroys a file beyond recovery. Use rm.",
    },
    {
      id: "files.write_outside",
      access: ["write"],
      paths: ["outside"],
      except: {
        any: [
          { files: [...DISPOSABLE, "/dev/*", "/tmp", "/var/tmp", "/private/tmp"] },
          // The system keeps a process out of these. Such a path is mostly the project's, as another machine names it.
          { paths: ["other_home"] },
          // Other rules judge whole trees, file tools, and what these two programs change.
          { access: ["delete", "chmod", "edit"] },
          { command: "git|sqlite3" },
        ],
      },
      action: "HOLD",
      message: "This changes a file outside the project. Work in the project, or in a temporary folder.",
    },
    {
      id: "files.edit_outside",
      access: ["edit"],
      paths: ["outside", "unknown"],
      except: { files: DISPOSABLE },
      action: "HOLD",
      message: "This file is outside the project. Write in the project, or in a temporary folder.",
    },
  ],
};
