// Where a path leads, judged from its text alone.
import { GlobSet, isLiteral } from "../policy/glob.ts";
import type { Place } from "./language.ts";
import { GAP } from "./text.ts";

const pattern = (...alternatives: RegExp[]): RegExp => new RegExp(alternatives.map(({ source }) => source).join("|"));

const HOME = /^\/(home\/[^/]+|users\/[^/]+|root|[a-z]\/users\/[^/]+)(?=\/|$)/;
const TEMPORARY = /^(\/private)?\/(tmp|var\/tmp|var\/folders\/[^/]+\/[^/]+|dev\/shm)\/[^/]+/;
const SYSTEM = pattern(
  /^(\/private)?\/(bin|boot|dev|etc|lib\w*|opt|proc|run|sbin|srv|sys|usr|var|system|library|applications|private)$/,
  /^\/(usr\/(s?bin|lib\w*|local|share|include)|var\/lib|[a-z]\/windows)$/,
);
const DEVICE = /^\/dev\/([shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md|dm-|loop|pmem|nbd|mapper\/|k?mem$|vg|zvol\/)/;
const SECRET = pattern(
  /\/\.env([.-](?!.*(example|sample|template|dist|defaults?|schema|tpl|\.[jt]s$))[^/]+)?$/,
  /\/(?!(process|import\.meta|deno|bun|example|sample)\.)[\w-]+\.env$/,
  /\/id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(key|p12|pfx|ppk|jks)$|(key|private)[\w-]*\.pem$/,
  /\/\.ssh(\/(?!known_hosts|authorized_keys|config$|.*\.pub$).*)?$/,
  /\/\.(aws|azure|gnupg|password-store|config\/gcloud)(\/|$)|\/library\/keychains(\/|$)/,
  /\/\.(netrc|pgpass|my\.cnf|git-credentials|pypirc|boto|s3cfg|vault-token|dev\.vars|kube|kube\/config)$/,
  /\/(\.docker\/config|containers\/auth|\.codex\/auth|oauth_creds|\.?credentials|service[-_]account[\w-]*)\.json$/,
  /\/\.(cargo|gem|terraform\.d)\/credentials|\/gh\/hosts\.yml$|^~\/\.npmrc$/,
  /^~\/\.(claude\.json|\w+_history|m2\/settings\.xml|kube\/[^/]+\.ya?ml)$|\/rclone\.conf$|\.tfstate(\.backup)?$/,
  /\/(login data|logins\.json|key4\.db|cookies\.sqlite|wallet\.dat)$|^(\/var)?\/run\/secrets\//,
  /^\/etc\/(g?shadow-?|ssh\/\w+_key|ssl\/private.*)$|^\/proc\/[^/]+\/environ$/,
);
const GATE = pattern(
  /[/.]tollgate\.(ya?ml|json|[jt]s)$|\/\.(cache\/)?tollgate(\/|$)/,
  /\/\.(claude|gemini)\/settings(\.local)?\.json$|\/managed-settings\.json$/,
  /\/\.(codex|cursor)\/hooks\.json$|\/\.codex\/config\.toml$|\/\.(github|copilot)\/hooks(\/[^/]+\.json)?$/,
);
/** The folders of hosts' settings, in the project or at home. */
const HOST_FOLDER = /^(~\/)?\.(claude|codex|gemini|cursor|copilot)$/;
/** No file system takes a longer path. */
const MAX_PATH = 4096;

/** The names that a glob such as `.en*` or `/e?c` is tried against, since no folder is ever listed. */
const NOTABLE_NAMES = ".env .env.local .git .ssh .aws .tollgate .claude id_rsa tollgate.yaml settings.json etc usr home"
  .split(" ");
/** A last step that matches all of a folder, or all of its hidden files. */
const EVERYTHING = /\/(\.?\*+|\*\.\*|\.\[[!^]\.\]\*|\.?\.?\?+\*)$/;

function isUnder(path: string, folder: string): boolean {
  return folder === "/" || path === folder || path.startsWith(`${folder}/`);
}

function normalize(path: string): string {
  if (!/\/(\.\.?)?(\/|$)/.test(path)) return path;
  const [start, ...steps] = path.split("/");
  const kept: string[] = [];
  for (const step of steps) {
    if (step === "..") kept.pop();
    else if (step !== "" && step !== ".") kept.push(step);
  }
  return [start, ...kept].join("/") || "/";
}

/** `C:\a` as Git Bash writes it, `/C/a`. */
function withoutDrive(path: string): string {
  return /^[a-z]:[\\/]/i.test(path) ? `/${path[0]}${path.slice(2).replaceAll("\\", "/")}` : path;
}

function absolute(path: unknown): string | undefined {
  const text = typeof path === "string" ? withoutDrive(path) : "";
  return text.startsWith("/") ? normalize(text) : undefined;
}

/** The folders of one call, from its `context`. Where that gives none, relative paths are taken to be the project's. */
export class Places {
  readonly home: string;
  readonly project: string;
  readonly cwd: string;
  readonly #gateFiles: string[];
  readonly #isWindows: boolean;
  readonly #classes = new Map<string, Place[]>();

  constructor({ cwd, project, home, gate_files }: Readonly<Record<string, unknown>> = {}) {
    this.home = absolute(home) ?? "/home/(user)";
    this.project = absolute(project) ?? absolute(cwd) ?? `${this.home}/(work)/(project)`;
    this.cwd = absolute(cwd) ?? this.project;
    this.#gateFiles = [gate_files].flat().flatMap((path) => absolute(path)?.toLowerCase() ?? []);
    this.#isWindows = /^[a-z]:/i.test(String(cwd ?? project));
  }

  /** The path without `~`, `.` and `..`. It starts with `/`, or holds a gap before that. */
  resolve(given: string, folder: string): string {
    const path = withoutDrive(this.#isWindows ? given.replaceAll("\\", "/") : given).replace(
      /^~([\w.+-]*)(?=\/|$)/,
      (_, user) => user === "" ? this.home : user === "+" ? folder : user === "-" ? GAP : `/home/${user}`,
    );
    const resolved = normalize(path[0] === "/" || path[0] === GAP ? path : `${folder}/${path}`);
    return resolved.length > MAX_PATH ? GAP : resolved;
  }

  /** A resolved path as it is, from `~` and from the project. In lower case, since many file systems ignore case. */
  spellings(resolved: string): string[] {
    const [path, home, project] = [resolved, this.home, this.project].map((each) => each.toLowerCase());
    const spellings = [path, isUnder(path, home) ? `~${path.slice(home.length)}` : path.replace(HOME, "~")];
    return isUnder(path, project) ? [...spellings, path.slice(project.length + 1)] : spellings;
  }

  classesOf(resolved: string): Place[] {
    let classes = this.#classes.get(resolved);
    if (classes === undefined) {
      classes = readings(resolved.toLowerCase(), this.#gateFiles).flatMap((path) => this.#classify(path));
      this.#classes.set(resolved, classes);
    }
    return classes;
  }

  #classify(path: string): Place[] {
    const classes = this.#locate(path);
    const spellings = this.spellings(path);
    if (SECRET.test(path) || SECRET.test(spellings[1])) classes.push("secret");
    if (DEVICE.test(path)) classes.push("device");
    const isGate = (classes[0] !== "temporary" && GATE.test(path)) || spellings.some((each) => HOST_FOLDER.test(each));
    if (isGate || this.#gateFiles.some((file) => isUnder(path, file))) classes.push("gate");
    else if (classes.join() === "inside" && this.#gateFiles.some((file) => isUnder(file, path))) {
      classes.push("gate_folder");
    }
    return classes;
  }

  #locate(path: string): Place[] {
    if (path[0] === GAP) return ["unknown"];
    if (path.includes(GAP)) {
      // A gap may be empty, and `build/$NAME` is then all of build. That matters only where it is a place of note.
      const classes = this.#locate(path.replaceAll(GAP, "_"));
      const ifEmpty = this.#locate(normalize(path.replaceAll(GAP, "")).replace(EVERYTHING, "") || "/");
      return classes[0] === "temporary" || ifEmpty.join() === "inside" ? classes : [...classes, "unknown"];
    }
    const [home, project] = [this.home.toLowerCase(), this.project.toLowerCase()];
    // Where the project or the home folder is itself in /tmp, what lies beside it is not scratch space.
    const scratch = path.match(TEMPORARY)?.[0];
    const isScratch = scratch !== undefined && !isUnder(project, scratch) && !isUnder(home, scratch);
    const classes: Place[] = [isUnder(path, project) ? "inside" : isScratch ? "temporary" : "outside"];
    if (path === "/" || (this.#isWindows && path.length === 2)) classes.push("root");
    const owner = path.match(HOME)?.[0];
    if (path === home || path === owner || /^\/(home|users)$/.test(path)) classes.push("home");
    else if (owner && !isUnder(home, owner) && !isUnder(project, owner)) classes.push("other_home");
    if (SYSTEM.test(path)) classes.push("system");
    if (isUnder(project, path)) classes.push("project");
    if (classes[0] === "inside" && /^\/\.git(\/(objects|refs|logs))?$/.test(path.slice(project.length))) {
      classes.push("repository");
    }
    return classes;
  }
}

/** The paths that a glob is judged as: its folder if it matches all of it, else itself and each notable match. */
function readings(path: string, gateFiles: readonly string[]): string[] {
  if (isLiteral(path)) return [path];
  const folder = path.replace(EVERYTHING, "").replace(EVERYTHING, "") || "/";
  if (folder !== path) return /\/\.[^/]*$/.test(path) ? [folder, `${folder}/.git`, `${folder}/.env`] : [folder];
  const start = path.lastIndexOf("/") + 1;
  const name = path.slice(start);
  if (isLiteral(name) || name.length > 64) return [path];
  const [parent, glob] = [path.slice(0, start), new GlobSet([name])];
  const known = gateFiles.filter((file) => file.startsWith(parent)).map((file) => file.slice(start));
  // A glob such as *.json is about a kind of file. It skips hidden ones, and is not taken for a name that may be
  // absent.
  const names = name[0] === "*" ? known.filter((each) => each[0] !== ".") : [...known, ...NOTABLE_NAMES];
  return [path, ...names.filter((each) => !each.includes("/") && glob.matches(each)).map((each) => parent + each)];
}
