import type { Pack } from "../language.ts";
import { LOOPBACK, rehearsal } from "./shared.ts";

export const secrets: Pack = {
  description: "Reading keys, credential stores and .env files, or sending them away.",
  rules: [
    {
      id: "secrets.send",
      any: [
        { command: "curl|wget|http|https|xh|nc|ncat|netcat|socat|telnet|ftp|sftp|scp|ssh|mail|sendmail" },
        { command: "dig|nslookup|host|ping" },
        { command: "rsync|rclone|aws|gsutil", operands: ["*:*"] },
        { command: "gh gist|release|issue|pr" },
      ],
      receives: ["secret"],
      // Still held, as a read.
      except: LOOPBACK,
      action: "DENY",
      message: "This would send secrets over the network. Ask the user to do it.",
    },
    {
      id: "secrets.read",
      access: ["read", "move"],
      any: [
        { paths: ["secret"] },
        // All of a home folder includes its keys.
        { command: "tar|zip|7z|cp|scp|rsync|rclone", paths: ["home"] },
      ],
      action: "HOLD",
      message: "This file holds secrets. Read its example file, or ask the user for what you need.",
    },
    {
      id: "secrets.expose",
      any: [
        { command: "git add", flags: ["-f", "--force"], paths: ["secret"] },
        { command: "docker|podman|kubectl cp", paths: ["secret"] },
      ],
      action: "HOLD",
      message: "This puts a secret file where others can read it. Use its example file.",
    },
    {
      id: "secrets.export",
      any: [
        { command: "security dump-keychain|export" },
        { command: "security find-*-password", flags: ["-w", "-g"] },
        { command: "gpg", flags: ["--export-secret-keys", "--export-secret-subkeys"] },
        { command: "printenv", operands: ["*_KEY", "*TOKEN", "*SECRET*", "*PASSWORD"] },
        { command: "git credential* fill|get" },
        { command: "gh|glab|fly|flyctl auth token" },
        { command: "gh|glab auth status", flags: ["-t", "--show-token"] },
        { command: "aws secretsmanager|configure *get-secret-value|export-credentials" },
        { command: "aws configure get *secret*|*token" },
        { command: "aws ssm", flags: ["--with-decryption"] },
        { command: "gcloud auth ** print-*-token" },
        { command: "gcloud secrets versions access" },
        { command: "az account get-access-token" },
        { command: "az keyvault secret show|download" },
        { command: "kubectl|oc get secret|secrets|secret/*", flags: ["--output=[jyg]*", "-o=[jyg]*"] },
        { command: "kubectl|oc config view", flags: ["--raw"] },
        { command: "vault kv get" },
        { command: "vault|op|pass|gopass|bw|secret-tool read|show|get|export|lookup" },
        { command: "op item|document get" },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This prints stored credentials. Ask the user for what you need.",
    },
  ],
};
