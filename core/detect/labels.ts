// The keys by which data names its own values: `{ name: "ssn", value }`, `{ ssn: { S } }`, `{ columns, rows }`. They
// mean the same in an object and in the text of one.
import { list } from "./rule.ts";

/** How the key of a record's label ends, as in `OutputKey` and `option_name`. */
export const LABEL_ENDINGS: string[] = list("name key Name Key");
export const LABEL_KEYS: string[] = [
  ...LABEL_ENDINGS,
  ...list("ParameterKey keyName system label field Variable_name OptionName"),
];
/** The key of a record's value. The group is what its label's key starts with too, as in `OutputValue`. */
export const VALUE_KEY: RegExp = /^(?:([A-Za-z]{0,12}_?)[Vv]alue|setting)$/;

/** BigQuery and Athena put each cell of a row in a record with one of these keys. */
export const CELL_KEYS: string[] = ["v", "VarCharValue"];

/** Whether a key only wraps a value: as a record's own, as DynamoDB's or Firestore's type, as a row's number or as a cell. */
export const isWrapper = (key: string): boolean =>
  CELL_KEYS.includes(key) ||
  key.length <= 12 && /^(?:number|value|raw|computed|[SN]S?|(?:string|integer)Value|(?!(?:19|20)\d\d$)\d+)$/.test(key);

/** The keys under which a table's headings stand. */
export const HEADING_KEYS: string[] = list("columns fields headers header");

/** A field's value, without running a getter. */
export const stored = (holder: unknown, key: string | number): unknown =>
  typeof holder === "object" && holder !== null ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined;

/** The keys under which a program stands beside its `args`. */
export const PROGRAM_KEYS: string[] = list("command program executable cmd Path");
