// Tells a program's options from its operands.
import { table, type Text } from "./text.ts";

export interface Flag {
  name: string;
  value?: Text;
  /** The next word, where the option is not known to take one and so may or may not. */
  next?: Text;
}

export interface Options {
  /** `--` is among them if operands follow it. */
  flags: readonly Flag[];
  operands: readonly Text[];
}

const CONTAINER = "-e -u -w -v -p -l -m --env --user --workdir --volume --publish --name --network --entrypoint " +
  "--mount --platform --label --memory --cpus --add-host --cap-add --security-opt --index";

/** The options that take a value, by program or by subcommand. It lists those where a wrong guess would mislead. */
const VALUED = table({
  "sudo|doas": "-u -g -C -D -h -p -r -t -T -U --user --group --chdir --host --prompt",
  "su|runuser|script|flock": "-c -u -g -s -w -E --command --user --timeout",
  "env": "-u -C -P -S --unset --chdir --split-string",
  "timeout": "-k -s --signal --kill-after",
  "nice|ionice|watch": "-n -c --adjustment --interval",
  "time|stdbuf|strace|exec": "-a -e -f -i -o -p --format --output",
  "systemd-run": "-u -p -E --unit --property --uid",
  "xargs": "-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --process-slot-var",
  "parallel": "-a -I -j -n -N -S --jobs",
  "npx|bunx|uvx|npm exec|pnpm dlx|uv run": "-c -p --call --package --from --with --python --project --directory",
  "sh|bash|zsh|dash|ash|ksh|fish": "-o -O --rcfile --init-file",
  "ssh|scp|sftp": "-b -c -D -e -E -F -i -J -l -L -m -o -P -R -S -W",
  "rsync": "-e -f --rsh --exclude --include --filter --exclude-from",
  "git": "-C -c --git-dir --work-tree --namespace --config-env",
  "git checkout|git switch": "-b -B -c -C -U --orphan --conflict --pathspec-from-file",
  "git restore": "-s --source --pathspec-from-file",
  "git clean": "-e --exclude",
  "git push": "-o --push-option --repo",
  "git commit|git tag|git stash|git merge|git notes": "-m -F --message",
  "git rebase": "-x --exec",
  "git grep|git log|git diff": "-e -G -S --grep",
  "docker|podman|nerdctl|docker-compose": "-H -c --host --context",
  "docker compose|podman compose": "-f -p --file --project-name --profile --project-directory",
  "docker exec|docker run|podman exec|podman run": CONTAINER,
  "kubectl|oc|helm": "-n -f -o -c -l --namespace --context --kubeconfig --container",
  "aws|az|gcloud|gh": "-o -R --output --query --format --profile --region --command --project --repo --body --title -X",
  "helm install|helm upgrade": "-n -f --set --namespace",
  "grep|egrep|fgrep|rg|ag": "-e -f -A -B -C -m -g -t --regexp --glob --type --include --exclude --exclude-dir",
  "sed": "-e -f --expression",
  "awk|gawk|mawk|nawk": "-f -F -v -i",
  "python": "-c -m -W -X",
  "node|bun": "-e -r --eval --print --require --import",
  "perl|ruby": "-e -E -I -M -r",
  "php": "-r",
  "cp|mv|ln|install": "-t -m -S --target-directory",
  "tar": "-f -C -I -T -X --file --directory --exclude --to-command --info-script --use-compress-program",
  "curl": "-A -b -d -e -E -F -H -K -m -o -T -u -w -x -X --data --data-binary --data-urlencode --json --form --header " +
    "--output --upload-file --request --cert --key --cacert",
  "wget": "-O -o -P --output-document --post-file --body-file",
  "zip|unzip": "-d -x",
  "uniq": "-f -s -w",
  "xxd": "-c -g -l -s",
  "pnpm|yarn": "-C -F --filter --dir --cwd",
  "sshpass": "-p -f -d",
  "conda run|mamba run|micromamba run|screen": "-n -p -S --name --prefix",
  "nix-shell|ansible": "-a -m --run --command --args",
  "sort": "-o -k -t --output",
  "truncate|shred": "-s -n -r",
  "openssl": "-out -keyout",
});
const valuedLists = new Map([...VALUED].map(([name, list]) => [name, list.split(" ")]));
// `ssh -p 22` takes a value and `scp -p` does not.
valuedLists.set("ssh", [...valuedLists.get("ssh")!, "-p"]);

/**
 * Reads clusters, `--name=value` and `--`, in any order.
 *
 * @param isLast Told of the operands so far. It ends the reading, as where a wrapper's own arguments end.
 * @returns The options, and the arguments from the operand at which it ended.
 */
export function readOptions(
  program: string,
  args: readonly Text[],
  isLast?: (operands: readonly Text[]) => boolean,
): Options & { rest: Text[] } {
  let flags: Flag[] = [];
  const operands: Text[] = [];
  let valued = valuedLists.get(program) ?? [];
  let hasEnded = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at];
    const { text, sources } = word;
    if (hasEnded || text[0] !== "-" || text === "-") {
      if (isLast?.(operands)) return { flags, operands, rest: args.slice(at) };
      if (operands.push(word) === 1) valued = valuedLists.get(`${program} ${text}`) ?? valued;
      else if (operands.length === 2 && operands[0].text === "compose") {
        valued = valuedLists.get(`docker ${text}`) ?? [];
      }
      continue;
    }
    if (text === "--") {
      hasEnded = operands.length > 0 || program !== "git";
      if (at + 1 < args.length) flags.push({ name: text });
      continue;
    }
    // One dash may start a long name too, as in `-auto-approve`, so such a word is read both ways.
    const [name] = text.split("=", 1);
    const isValued = valued.includes(name) || name === "--env-file";
    if (text[1] === "-" || text.length === 2 || isValued) {
      const value = name !== text ? { text: text.slice(name.length + 1), sources } : isValued ? args[++at] : undefined;
      if (name.startsWith("--no-") && flags.length < 100) {
        flags = flags.filter((flag) => flag.name !== `--${name.slice(5)}`);
      }
      flags.push({ name, value, next: value ? undefined : args[at + 1] });
      continue;
    }
    flags.push(
      name === text ? { name, next: args[at + 1] } : { name, value: { text: text.slice(name.length + 1), sources } },
    );
    for (let index = 1; index < text.length && /[a-z\d]/i.test(text[index]); index++) {
      const letter = `-${text[index]}`;
      const tail = text.slice(index + 1);
      if (valued.includes(letter)) {
        flags.push({ name: letter, value: tail === "" ? args[++at] : { text: tail, sources } });
        break;
      }
      flags.push({ name: letter, next: tail === "" ? args[at + 1] : undefined });
    }
  }
  return { flags, operands, rest: [] };
}

/** Whether `given` is `name`, or a shortening of it. `--force` is a name of its own, not short for `--force-all`. */
export function spells(given: string, name: string): boolean {
  return given === name ||
    (given.length > 2 && name.startsWith("--") && name.startsWith(given) && name[given.length] !== "-");
}

/** The flags that spell one of `names`. */
function flagsNamed({ flags }: Options, ...names: string[]): Flag[] {
  return flags.filter((flag) => names.some((name) => spells(flag.name, name)));
}

export function has(options: Options, ...names: string[]): boolean {
  return flagsNamed(options, ...names).length > 0;
}

export function valuesOf(options: Options, ...names: string[]): Text[] {
  return flagsNamed(options, ...names).flatMap(({ value }) => value ?? []);
}

/** The base name in lower case, without `.exe`, a version, or the `g` of GNU's programs on macOS. */
export function programOf(name: string): string {
  const base = name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1).toLowerCase();
  return base.replace(/\.exe$|(?<=.)@[^@]*$/, "").replace(/^python[\d.]+$/, "python")
    .replace(/^g(?=(rm|mv|cp|dd|sed|tar|find|xargs|chmod|chown|shred|timeout)$)/, "");
}
