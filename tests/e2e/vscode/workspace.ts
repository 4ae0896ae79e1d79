import { TOOLS } from "../../vscode-extension/fixtures.ts";

/** The folder that VS Code opens, by file name. */
export const WORKSPACE = {
  "agent.tollgate.yaml": `\
tools: ./tools.json
policies:
  - type: tool_allowlist
    allowed: [sql_query, "read_*"]
  - type: arg_validation
    tool: sql_query
    constraints:
      query: { max_length: 500, blocked_words: [DROP] }
  - type: pii_block
    categories: [ssn, creditcard]
tests:
  - name: no shell
    call: { tool: shell }
    expect: { reason_codes: [TOOL_NOT_ALLOWED] }
  - name: tables are not dropped
    call: { tool: sql_query, args: { query: drop table users } }
    expect: { action: DENY }
`,
  "base.yaml": "policies:\n  - { id: no-rm, type: tool_blocklist, blocked: [rm] }\n",
  "child.tollgate.yaml": `\
extends: [./base.yaml, "tollgate:starter"]
tools: ./tools.json
recording: ./calls.jsonl
policies:
  - { id: wide, type: require_approval, tools: [sql_query], when: args.limit > 50 }
`,
  "calls.jsonl": [10, 30, 70].map((limit) => JSON.stringify({ tool: "sql_query", args: { limit } })).join("\n"),
  "tools.json": JSON.stringify({ tools: TOOLS }),
  "small.tollgate.json": '{ "mdoe": "ENFORCE" }\n',
  "other.yaml": "mdoe: ENFORCE\n",
  "agent.ts": 'import { GovernancePolicy as Policy } from "@tollgate/tollgate";\n\nPolicy.toolBlocklist([]);\n',
};
