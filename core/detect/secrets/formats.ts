// Tokens that are known by a prefix. Vendors lengthen their tokens, so most lengths are a minimum.
import { LONG_WORD } from "../automaton.ts";
import { capturedAt, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { LINE_PREFIX } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { isDrawn } from "./drawn.ts";
import { isScrambled } from "./speech.ts";
import { isCutShort } from "./stand-ins.ts";

/** The format's name, its prefixes, and what follows the prefix. */
type Format = [kind: string, prefixes: string, body: RegExp];

/** What people type to try a scanner, which counts even when it is one letter repeated. */
const TRIED_OUT = new Set(["openai", "github", "aws_access_key", "slack"]);

const FORMATS: Format[] = [
  ["anthropic", "sk-ant-", /[a-z]{3,8}\d\d-[\w-]{20,}|(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/y],
  ["openrouter", "sk-or-v1-", /[A-Za-z\d]{32,}/y],
  ["openai", "sk-proj- sk-svcacct- sk-admin- sk-None-", /[\w-]{20,}/y],
  [
    "openai",
    "sk-",
    /(?!ant-|or-v1-)(?:[a-z]{2,8}-)?(?:[A-Za-z\d]{20}|(?=[\w-]{0,30}\d)(?=[\w-]{0,30}[A-Z])[\w-]{40})[\w-]*/y,
  ],
  ["hugging_face", "hf_ api_org_", /[A-Za-z\d]{34,}/y],
  ["groq", "gsk_", /[A-Za-z\d]{48,}/y],
  ["perplexity", "pplx-", /[A-Za-z\d]{40,}/y],
  ["xai", "xai-", /[A-Za-z\d]{60,}/y],
  ["replicate", "r8_", /[A-Za-z\d]{37,}/y],
  ["langsmith", "lsv2_pt_ lsv2_sk_", /[a-f\d]{32}_[a-f\d]{10}/y],
  ["pinecone", "pcsk_", /\w{50,}/y],
  ["nvidia", "nvapi-", /[\w-]{60,}/y],
  ["tavily", "tvly-", /(?:dev-|prod-)?[A-Za-z\d]{32,}/y],
  ["aws_access_key", "AKIA", /[A-Z\d]{16,}(?![a-z])/y],
  ["aws_access_key", "ASIA ABIA ACCA", /[A-Z\d]{16}(?![A-Za-z\d])/y],
  ["aws_access_key", "A3T", /[A-Z\d]{17}(?![A-Za-z\d])/y],
  ["aws_bedrock", "ABSK", /[A-Za-z\d+/]{109,}={0,2}/y],
  ["aws_bedrock", "bedrock-api-key-", /[A-Za-z\d+/]{28,}={0,2}/y],
  ["google_api_key", "AIza", /[\w-]{35,}/y],
  ["google_api_key", "AQ.", /(?<![\w.]...|.-...)[\w-]{40,}/y],
  ["google_oauth", "1//0", /[\w-]{40,}/y],
  ["google_oauth", "GOCSPX-", /[\w-]{28,}/y],
  ["google_oauth", "ya29.", /(?:[a-z]\.)?[\w-]{30,}/y],
  ["alibaba", "LTAI", /[A-Za-z\d]{20}(?![A-Za-z\d])/y],
  ["digitalocean", "dop_v1_ doo_v1_ dor_v1_", /[a-f\d]{64,}/y],
  ["cloudflare", "v1.0-", /[a-f\d]{24}-[a-f\d]{146,}/y],
  ["cloudflare", "cfut_ cfat_ cfk_", /[\w-]{40,}/y],
  ["openshift", "sha256~", /[\w-]{43,}/y],
  ["sourcegraph", "sgp_ sgph_ sgd_ slk_", /(?:[a-fA-F\d]{16}_|local_)?[a-fA-F\d]{40,}/y],
  // Base64 of binary data can start this way too, and soon has a slash or more zero bytes.
  [
    "meta",
    "EAA IGAA IGQV",
    /(?<!(?:[/_]|.[+-])(?:EAA|IG..))(?![A-Za-z\d]{0,90}AAAA(?:A|\w{1,90}AAA))[A-Za-z\d]{80,}(?![\w+/=-])/y,
  ],
  ["heroku", "HRKU-", /[\w-]{36,}/y],
  ["fly", "fo1_", /[\w-]{43,}/y],
  ["fly", "fm1a_ fm1r_ fm2_", /[A-Za-z\d+/]{100,}={0,3}/y],
  ["vercel", "vcp_ vci_ vca_ vcr_ vck_", /[A-Za-z\d]{20,}/y],
  ["netlify", "nfp_", /[A-Za-z\d]{36,}/y],
  ["supabase", "sbp_ sb_secret_", /(?=[\w-]{0,30}\d)[\w-]{30,}/y],
  ["tailscale", "tskey-", /[a-z]{3,8}-[A-Za-z\d]{8,20}-[A-Za-z\d]{20,}/y],
  ["github", "ghp_ gho_ ghu_ ghs_ ghr_", /[A-Za-z\d]{36,}/y],
  ["github", "ghs_", /\d{1,20}_[\w-]{10,}(?:\.[\w-]+){0,2}/y],
  ["github", "github_pat_", /\w{70,}/y],
  [
    "gitlab",
    "glpat- gldt- glrt- glft- glsoat- glptt- gloas- glagent- glcbt- glimt- glffct- glrtr- glwt-",
    /[\w-]{20,}(?:(?:\.[a-z\d]{2})?\.[a-z\d]{9}(?![A-Za-z\d]))?/y,
  ],
  ["gitlab", "GR1348941", /[\w-]{20,}/y],
  ["npm", "npm_", /[A-Za-z\d]{36,}/y],
  ["pypi", "pypi-", /AgE[\w-]{50,}|(?=[\w-]{0,30}[A-Z])[\w-]{65,}/y],
  ["rubygems", "rubygems_", /[a-f\d]{48,}/y],
  ["docker_hub", "dckr_pat_ dckr_oat_", /[\w-]{27,}/y],
  ["artifactory", "AKCp", /[A-Za-z\d]{69,}/y],
  ["artifactory", "cmVmd", /[A-Za-z\d]{59}(?![A-Za-z\d+/=])/y],
  ["slack", "xox", /(?:e\.xox)?[a-z]-(?:[A-Za-z\d-]{10,}|\d[A-Za-z\d-]{3,})/y],
  ["slack", "xapp-", /\d-[A-Za-z\d]{1,20}-\d{1,20}-[A-Za-z\d]+/y],
  ["stripe", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", /[A-Za-z\d]{10,}/y],
  ["stripe", "whsec_", /[A-Za-z\d+/]{32,}={0,2}/y],
  ["square", "sq0atp- sq0csp-", /[\w-]{22,}/y],
  // Base64 of binary data starts this way too, and soon has more zero bytes.
  ["square", "EAAA", /(?<![+/_-]....)(?![\w-]{0,57}AAA(?:A|[\w-]{1,54}AAA))[\w-]{22,60}(?![\w+/=-])/y],
  ["shopify", "shpat_ shpca_ shppa_ shpss_", /[A-Za-z\d]{32,}/y],
  ["twilio", "SK", /[A-Fa-f\d]{32}(?![A-Za-z\d])/y],
  ["sendgrid", "SG.", /[\w-]{16,32}\.[\w-]{32,}|(?=[\w.-]{0,40}\d)[\w.-]{66}(?![\w-])/y],
  ["brevo", "xkeysib- xsmtpsib-", /[a-f\d]{64}-[A-Za-z\d]{16,}/y],
  ["vault", "hvs. hvr. hvb.", /[\w-]{24,}/y],
  ["vault", "s. b. r.", /(?<![\w.$/-]..)(?:[A-Za-z\d]{24}(?:\.[A-Za-z\d]{5})?|AAAAA[\w-]{60,})(?![\w(=-]|\.\w)/y],
  ["pulumi", "pul-", /[a-f\d]{40,}/y],
  ["doppler", "dp.pt. dp.st. dp.sa. dp.ct.", /(?:[a-z\d_-]{2,35}\.)?[A-Za-z\d]{40,}/y],
  ["1password", "ops_", /[A-Za-z\d+/]{250}[\w+/-]*={0,3}/y],
  ["1password", "A3-", /[A-Z\d]{6}-[A-Z\d]{6}-?[A-Z\d]{5}(?:-[A-Z\d]{5}){3}(?![A-Za-z\d])/y],
  ["databricks", "dapi", /[a-f\d]{32}(?:-\d)?(?![A-Za-z\d])/y],
  ["planetscale", "pscale_tkn_ pscale_pw_ pscale_oauth_", /[\w.=-]{31,}[\w=-]/y],
  ["grafana", "glsa_", /[A-Za-z\d]{32}_[A-Fa-f\d]{8}/y],
  ["grafana", "glc_", /[A-Za-z\d+/]{32,}={0,2}/y],
  ["grafana", "eyJrIjoi", /[A-Za-z\d+/]{60,}={0,2}/y],
  ["sentry", "sntryu_", /[a-f\d]{64,}/y],
  ["sentry", "sntrys_", /[A-Za-z\d+/]{20,600}={0,2}_[A-Za-z\d+/]{43,}/y],
  ["new_relic", "NRAK-", /[A-Za-z\d]{27,}/y],
  ["dynatrace", "dt0c01.", /[A-Za-z\d]{24}\.[A-Za-z\d]{64,}/y],
  ["postman", "PMAK-", /[A-Fa-f\d]{24}-[A-Fa-f\d]{34,}/y],
  ["linear", "lin_api_", /[A-Za-z\d]{40,}/y],
  ["notion", "ntn_", /\d{11}[A-Za-z\d]{35,}/y],
  ["notion", "secret_", /[A-Za-z\d]{43}(?![A-Za-z\d])/y],
  ["airtable", "pat", /[A-Za-z\d]{14}\.[a-f\d]{64}(?![A-Za-z\d])/y],
  // A bot's id in base64, a time and a signature.
  ["discord_bot", "M N O", /(?<![\w.-].)[TDjz]\w\w(?:[MNO][TDjz]\w\w){5}\w{0,4}\.[\w-]{6}\.[\w-]{27,}/y],
  ["atlassian", "ATATT3 ATCTT3", /[\w=-]{100,}/y],
  ["figma", "figd_", /[\w-]{40,}/y],
  ["sonarqube", "squ_ sqa_ sqp_", /[a-f\d]{40,}/y],
  ["mapbox", "sk.eyJ", /[\w-]{20,}\.[\w-]{20,}/y],
  ["firecrawl", "fc-", /(?<![/-]...)[a-f\d]{32}(?![\w.-]\w)/y],
  ["resend", "re_", /[A-Za-z\d]{8}_[A-Za-z\d]{24}(?!\w)/y],
  ["age", "AGE-SECRET-KEY-1", /[A-Z\d]{58,}/y],
  // Many vendors call a key one of these, alone or after their name. A file that is named by its hash is none.
  [
    "api_key",
    "sk_ csk- api_ napi_ pat_ CCIPAT_ bkua_ bkaa_ bkaj_ bkct_ e2b_ fw_ phx_ pnu_ rnd_",
    /(?<!(?:github|lin|dckr|lsv2)_\w{2,3}_|\/[\w-]{3,40})[A-Za-z\d]{22}[\w-]{0,200}(?![\w(-]|\.\w)/y,
  ],
  ["api_key", "npg_", /[A-Za-z\d]{12}(?!\w)/y],
  ["api_key", "K00", /(?<![+/]...)\d[A-Za-z\d+/]{27}(?![\w+/=-])/y],
  ["api_key", "pat-na pat-eu pat-ap", /\d-[a-f\d-]{36}/y],
  ["api_key", "jina_ tgp_v1_ wandb_v1_", /[\w-]{43,}/y],
  ["jwt", "eyJ eyA ewo", /(?<![_-]...)[\w-]{14,}={0,2}\.e[wy][\w-]{10,}={0,2}(?:\.[\w-]+){0,3}/y],
];

const VENDOR_BEFORE = /(?<=\b([a-z]{2,12})_)/dy;
/** These start too many ordinary words to be triggers themselves. Each has its own first letter. */
const COMMON_PREFIXES = list("pat M N O");
/** `xxxxxxxx` or `00000000`, as in a manual. */
const FILLER = /[\w.-]{0,16}?(?:[xX]{12}|0{20})/y;
/** `your-token-here`, or a name that only starts like a token. */
const WORDS = /(?:\w{0,8}-)?(?:your|YOUR)[_-]|(?:[a-z]{2,12}[_-]){2,12}[a-z]{2,12}(?![\w-])/y;

/** Prefixes that a name in a program may have too, so that what follows must look random. */
const ORDINARY_PREFIXES = new Set(list("s. b. r. hvs. hvr. hvb. AQ. re_"));
const looksRandom = (body: string): boolean => isScrambled(body) || /\d\D+\d/.test(body) || isDrawn(body);
/** After a prefix that ids and names have too. Those without capitals are shorter. */
const isKeyBody = (body: string): boolean =>
  /^(?:[\da-f-]+|[a-z]*\d[\da-z]*)$/.test(body)
    ? body.length >= 32
    : isDrawn(body.slice(0, 64)) || body.split(/\d+/).length > 5;
/** Formats whose tokens are much longer than the least that is accepted. */
const USUAL_LENGTHS: Record<string, number> = { openai: 35, anthropic: 80, slack: 40, stripe: 32, vercel: 28 };

/** Whether a JSON Web Token only signs the title and address of a page, for a widget, and names no one. */
function isPageMetadata(token: string): boolean {
  const payload = token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/").replaceAll("=", "");
  const claims = atob(payload.slice(0, payload.length & ~3));
  return /"title":/.test(claims) && /"url":/.test(claims) && !/"(?:sub|aud|exp|scope|user\w*|role)":/.test(claims);
}

const AFTER_PREFIX = pattern("y", `(?<=(?:^|[\\n"])${LINE_PREFIX})`);
const LONGEST_TOKEN = 8192;

/** A sign before a short prefix shows that it is part of a longer word, unless a diff or `grep` has put it there. */
function endAfterSign(view: View, start: number, prefix: string, body: RegExp): number {
  if (!"+-".includes(view.text[start - 1]) || !holdsAt(AFTER_PREFIX, view.text, start)) return 0;
  const length = matchEnd(body, view.text.slice(start, start + LONGEST_TOKEN), prefix.length);
  return length && start + length;
}

function formatRule(kind: string, prefix: string, body: RegExp): Rule {
  const firstCode = prefix.charCodeAt(0);
  return {
    detector: "secret",
    triggers: [`\b${prefix}`],
    confirm(view, start) {
      if (view.bytes[start] !== firstCode || !view.text.startsWith(prefix, start)) return 0;
      const bodyStart = start + prefix.length;
      const end = matchEnd(body, view.text, bodyStart) || endAfterSign(view, start, prefix, body);
      if (!end) return 0;
      const token = view.text.slice(start, end);
      const isHarmless = holdsAt(WORDS, view.text, bodyStart) ||
        !TRIED_OUT.has(kind) && holdsAt(FILLER, view.text, bodyStart) ||
        ORDINARY_PREFIXES.has(prefix) && !looksRandom(token.slice(prefix.length)) ||
        kind === "api_key" && !isKeyBody(token.slice(prefix.length)) ||
        isCutShort(token, view.text, end, USUAL_LENGTHS[kind] ?? 0) || kind === "jwt" && isPageMetadata(token);
      const vendor = kind === "api_key" ? capturedAt(VENDOR_BEFORE, view.text, start)?.[0] : undefined;
      return isHarmless ? end : view.report("secret", kind, vendor ?? start, end);
    },
  };
}

/** A log that has lost or respelt the escape character leaves the rest of a colour, `[32m`, glued to the token. */
function afterColourRule(rules: Rule[]): Rule {
  return {
    detector: "secret",
    triggers: list("[0m [00m ;0m ;00m ;000m"),
    confirm(view, _start, end) {
      if (!holdsAt(/[\w.~/-]{20}/y, view.text, end)) return 0;
      return Math.max(...rules.map((rule) => rule.confirm(view, end, end, 0)));
    },
  };
}

export function formatRules(): Rule[] {
  const rules: Rule[] = [];
  const byFirstLetter = new Array<Rule | undefined>(128).fill(undefined);
  for (const [kind, prefixes, body] of FORMATS) {
    for (const prefix of list(prefixes)) {
      const rule = formatRule(kind, prefix, body);
      if (COMMON_PREFIXES.includes(prefix)) byFirstLetter[prefix.charCodeAt(0)] = rule;
      else rules.push(rule);
    }
  }
  rules.push({
    detector: "secret",
    triggers: [LONG_WORD],
    confirm: (view, start, end, done) => byFirstLetter[view.bytes[start]]?.confirm(view, start, end, done) ?? 0,
  });
  return [...rules, afterColourRule(rules)];
}
