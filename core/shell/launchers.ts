// Programs that run other commands, and where in their arguments those stand.
import type { Use } from "./file-uses.ts";
import { has, type Options, readOptions, valuesOf } from "./options.ts";
import { derived, GAP, joined, literal, split, table, type Text } from "./text.ts";

/** What a program goes on to run. */
export interface Launch {
  /** Its own options and operands. */
  options: Options;
  /** Commands, each as a program and its arguments. */
  commands?: Text[][];
  /** Command lines, for a shell. */
  code?: Text[];
  /** Texts that may be command lines, or may be meant for another program. */
  guesses?: Text[];
  /** Where they run, if not here. */
  folder?: string;
  uses?: Use[];
  output?: Text;
}

/** A launcher is given its arguments and its standard input. */
type Launcher = (program: string, args: readonly Text[], input: Text) => Launch;

/** The command follows this many operands. */
const wrapper = (operands = 0): Launcher => (program, args, input) => {
  const options = readOptions(program, args, ({ length }) => length === operands);
  if (program === "sudo" && options.rest.length === 0 && has(options, "-i", "-s")) return { options, code: [input] };
  const onlyAsks = program === "command" && has(options, "-v", "-V");
  const code = /^(flock|script|su|runuser|npx)$/.test(program) ? valuesOf(options, "-c", "--command", "--call") : [];
  const folder = valuesOf(options, "--chdir", program === "env" ? "-C" : "-D")[0]?.text;
  const commands = onlyAsks ? [] : [options.rest.slice(options.rest[0]?.text === "-" ? 1 : 0)];
  const [splitString] = program === "env" ? valuesOf(options, "-S", "--split-string") : [];
  return splitString
    ? { options, code: [joined([splitString, ...commands[0]], " ")] }
    : { options, commands, code, folder };
};

/** The arguments after this many operands are joined into a command line. */
const joiner = (operands: number, folder?: string): Launcher => (program, args, input) => {
  const options = readOptions(program, args, ({ length }) => length === operands);
  const line = options.rest.length > 0 || program !== "ssh" ? joined(options.rest, " ") : input;
  return { options, code: [line, ...settingsThatRun(valuesOf(options, "-o"))], folder };
};

/** The command follows one of these runs of operands. */
const after = (subcommands: RegExp, folder?: string): Launcher => (program, args) => {
  const options = readOptions(
    program,
    args,
    (operands) => operands.length <= 3 && subcommands.test(operands.map(({ text }) => text).join(" ")),
  );
  return { options, commands: [options.rest], folder };
};

/** The command follows `--`. */
const afterDashes: Launcher = (program, args) => {
  const end = args.findIndex(({ text }) => text === "--");
  return end < 0
    ? { options: readOptions(program, args) }
    : { options: readOptions(program, args.slice(0, end)), commands: [args.slice(end + 1)] };
};

const carrier = (...flags: string[]): Launcher => (program, args) => {
  const options = readOptions(program, args);
  return {
    options,
    code: [...valuesOf(options, ...flags), ...settingsThatRun(valuesOf(options, "-o", "--checkpoint-action"))],
  };
};

const guesser = (texts: (options: Options) => Text[]): Launcher => (program, args) => {
  const options = readOptions(program, args);
  return { options, guesses: texts(options) };
};

/** pnpm, Yarn and Bun run an installed program by its name alone. Any other name is taken for a package script. */
const INSTALLED =
  /^(prisma|supabase|wrangler|vercel|netlify|firebase|cdk|sst|knex|typeorm|sequelize|changeset|rimraf)$/;

function packageManager(program: string, args: readonly Text[], input: Text): Launch {
  const { rest, ...options } = readOptions(program, args, () => true);
  const words = rest.slice(rest[0]?.text === "run" ? 1 : 0);
  return INSTALLED.test(words[0]?.text)
    ? { options, commands: [words] }
    : after(/^(exec|dlx|x)$/)(program, args, input);
}

/** The values of settings such as `ProxyCommand=…`, which are command lines. */
function settingsThatRun(settings: readonly Text[]): Text[] {
  return settings.flatMap(({ text, sources }) => {
    const code = /^(?:\w+command|exec|core\.(?:\w+command|pager|editor|fsmonitor))[= ](.*)/is.exec(text)?.[1];
    return code ? { text: code, sources } : [];
  });
}

function git(program: string, args: readonly Text[]): Launch {
  const runsRest = (operands: readonly Text[]): boolean =>
    operands.length === 2 && /^(submodule foreach|bisect run)$/.test(`${operands[0].text} ${operands[1].text}`);
  const options = readOptions(program, args, runsRest);
  const settings = valuesOf(options, "-c", "--config-env");
  const code = [joined(options.rest, " "), ...valuesOf(options, "-x", "--exec"), ...settingsThatRun(settings)];
  // An alias that is defined on the spot can stand for anything.
  return { options, code: settings.some(({ text }) => /^alias\./i.test(text)) ? [literal(GAP)] : code };
}

/** A command for each item, which takes the place of `mark` or else comes last. */
function repeated(words: readonly Text[], mark: string | undefined, items: readonly Text[]): Text[][] {
  if (mark === undefined || !words.some(({ text }) => text.includes(mark))) return [[...words, ...items]];
  const isSmall = items.length * joined([...words, ...items]).text.length < 20_000;
  return (isSmall ? items : [derived(items)]).map((item) =>
    words.map((word) =>
      word.text.includes(mark)
        ? joined(word.text.split(mark).map(literal).flatMap((piece, index) => index ? [item, piece] : [piece]))
        : word
    )
  );
}

function itemsOf(input: Text, separator: RegExp): Text[] {
  const items = split(input, separator);
  return items.length > 0 ? items : [derived([input])];
}

function xargs(program: string, args: readonly Text[], input: Text): Launch {
  const options = readOptions(program, args, () => true);
  const mark = valuesOf(options, "-I", "-J", "--replace")[0]?.text ||
    (has(options, "-i", "--replace") ? "{}" : undefined);
  const items = itemsOf(has(options, "-a", "--arg-file") ? literal(GAP) : input, mark ? /\n/ : /\s+/);
  return { options, commands: options.rest.length > 0 ? repeated(options.rest, mark, items) : [] };
}

function parallel(program: string, args: readonly Text[], input: Text): Launch {
  const options = readOptions(program, args, () => true);
  const end = options.rest.findIndex(({ text }) => text.startsWith(":::"));
  const items = end < 0 ? itemsOf(input, /\n/) : options.rest.slice(end + 1);
  const words = end < 0 ? options.rest : options.rest.slice(0, end);
  if (words.length === 0) return { options, code: items };
  const commands = repeated(words, "{}", items);
  return words[0].text.includes(" ")
    ? { options, code: commands.map((each) => joined(each, " ")) }
    : { options, commands };
}

const FIND_TEST = /^-(i?(name|path|regex|wholename)|empty|size|[acm](time|min)|newer\w*|user|perm)$/;

function find(_program: string, args: readonly Text[]): Launch {
  const words = args.filter(({ text }, index) => index > 1 || !/^-[HLP]$/.test(text));
  const end = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end === 0 ? [literal(".")] : words.slice(0, end < 0 ? undefined : end);
  const flags: { name: string; value?: Text }[] = [];
  const templates: Text[][] = [];
  for (let at = end < 0 ? words.length : end; at < words.length; at++) {
    const name = words[at].text;
    flags.push({ name, value: FIND_TEST.test(name) && name !== "-empty" ? words[++at] : undefined });
    if (!/^-(exec|ok)(dir)?$/.test(name)) continue;
    const first = at + 1;
    while (at < words.length && !/^[;+]$/.test(words[at].text)) at++;
    templates.push(words.slice(first, at));
  }
  // A search with a test gives some of what is below its start. One without gives all of it.
  const tests = flags.filter(({ name }, index) => FIND_TEST.test(name) && !/^(!|-not)$/.test(flags[index - 1]?.name));
  const names = tests.flatMap(({ name, value }) => /^-i?name$/.test(name) && value ? value.text : []);
  const below = tests.length === 0 ? ["/*"] : names.length > 0 ? names.slice(0, 8).map((name) => `/${name}`) : ["/_"];
  const found = starts.flatMap(({ text }) => below.map((name) => literal(text + name)));
  const deletes = flags.some(({ name }) => name === "-delete");
  return {
    options: { flags, operands: starts },
    commands: templates.slice(0, 16).flatMap((template) => repeated(template, "{}", found)).concat(
      templates.length > 16 ? [[literal(GAP)]] : [],
    ),
    uses: found.map(({ text }) => [text, deletes ? "delete" : undefined]),
    output: joined([...found, literal("")], "\n"),
  };
}

/** `fd PATTERN FOLDER… -x COMMAND`. */
function fd(program: string, args: readonly Text[]): Launch {
  const end = args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
  const options = readOptions(program, end < 0 ? args : args.slice(0, end));
  if (end < 0) return { options };
  const [pattern, ...folders] = options.operands.map(({ text }) => text);
  const below = (pattern ?? ".") === "." ? "/*" : "/_";
  const found = (folders.length > 0 ? folders : ["."]).map((folder) => literal(folder + below));
  return { options, commands: repeated(args.slice(end + 1), "{}", found) };
}

export const LAUNCHERS = table<Launcher>({
  [
    "sudo|doas|pkexec|env|command|builtin|exec|time|nice|ionice|nohup|setsid|stdbuf|unbuffer|busybox|unshare|nsenter|" +
    "systemd-run|strace|caffeinate|xvfb-run|cross-env|npx|bunx|uvx|lvm|runuser|shx|sshpass|fakeroot|wsl|screen|proxychains|torsocks"
  ]: wrapper(),
  "timeout|gosu|chroot|taskset|chrt": wrapper(1),
  "flock": (program, args, input) =>
    (args.some(({ text }) => text === "-c") ? carrier("-c") : wrapper(1))(program, args, input),
  "npm|bundle": after(/^(exec|x)$/),
  "pnpm|yarn|bun": packageManager,
  "uv|poetry|pipenv|pipx|pdm|conda|mamba|micromamba": after(/^run$/),
  "docker|podman|nerdctl|docker-compose|kubectl|oc": after(/^(compose |container )?(exec|run) \S+$/, GAP),
  "mise|direnv|dotenv|dotenv-cli|op|doppler|aws-vault|infisical": afterDashes,
  "tmux": (program, args) => {
    const options = readOptions(program, args);
    const [action, ...words] = options.operands;
    if (/^(new|split)/.test(action?.text)) return { options, code: words.slice(-1) };
    // Keys that are sent make a command only when Enter follows them.
    const isTyped = /^send/.test(action?.text) && /^(Enter|C-m)$/.test(words.at(-1)?.text ?? "");
    return { options, guesses: isTyped ? words.slice(-2, -1) : [] };
  },
  "deno": after(/^task$/),
  "watch": joiner(0),
  "ssh": joiner(1, GAP),
  "su|script": carrier("-c", "--command"),
  "nix-shell|gcloud": carrier("--run", "--command"),
  "ansible": guesser((options) => valuesOf(options, "-a", "--args")),
  "concurrently|hyperfine": guesser(({ operands }) => [...operands]),
  "fd|fdfind": fd,
  "scp|sftp": carrier(),
  "rsync": carrier("-e", "--rsh"),
  "tar": carrier("-I", "--to-command", "--info-script", "--use-compress-program"),
  git,
  xargs,
  parallel,
  find,
});
