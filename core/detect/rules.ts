import { BASE64_RULE } from "./base64.ts";
import { ENCODING_RULES } from "./injection/encodings.ts";
import { MARKUP_RULES } from "./injection/markup.ts";
import { phraseRules } from "./injection/phrase-rules.ts";
import { EMAIL_RULE } from "./pii/email.ts";
import { HEADING_RULE, MARKED_TABLE_RULES } from "./pii/headings.ts";
import { IBAN_RULE } from "./pii/iban.ts";
import { IP_ADDRESS_RULES } from "./pii/ip-address.ts";
import { NATIONAL_ID_RULE } from "./pii/national-ids.ts";
import { NUMBER_RULE } from "./pii/numbers.ts";
import type { Rule } from "./rule.ts";
import { ASSIGNMENT_RULES } from "./secrets/assignments.ts";
import { CAPTURE_RULES } from "./secrets/captures.ts";
import { COLUMN_RULES } from "./secrets/columns.ts";
import { COMMAND_RULES } from "./secrets/commands.ts";
import { CONTAINER_RULES } from "./secrets/containers.ts";
import { EMBEDDED_RULES } from "./secrets/embedded.ts";
import { formatRules } from "./secrets/formats.ts";
import { WALLET_RULE } from "./secrets/key-lists.ts";
import { PRIVATE_KEY_RULES } from "./secrets/private-key.ts";
import { UNNAMED_RULES } from "./secrets/unnamed.ts";
import { URL_RULES } from "./secrets/urls.ts";
import { SERIES_RULES } from "./series.ts";

/** Every rule of every detector. */
export function allRules(): Rule[] {
  const pii = [
    HEADING_RULE,
    ...MARKED_TABLE_RULES,
    NUMBER_RULE,
    EMAIL_RULE,
    IBAN_RULE,
    NATIONAL_ID_RULE,
    ...IP_ADDRESS_RULES,
  ];
  const secrets = [
    ...formatRules(),
    ...EMBEDDED_RULES,
    ...COMMAND_RULES,
    ...CAPTURE_RULES,
    ...COLUMN_RULES,
    WALLET_RULE,
    ...URL_RULES,
    ...CONTAINER_RULES,
    ...PRIVATE_KEY_RULES,
    ...ASSIGNMENT_RULES,
    ...UNNAMED_RULES,
  ];
  return [...pii, ...secrets, ...SERIES_RULES, ...MARKUP_RULES, ...ENCODING_RULES, ...phraseRules(), BASE64_RULE];
}
