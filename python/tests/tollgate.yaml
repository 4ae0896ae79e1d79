mode: ENFORCE
cost_per_call: 0.001
model_costs: { scripted: { input: 1000, output: 2000 } }
policies:
  - { type: tool_blocklist, blocked: [delete_all, code_interpreter] }
  - { type: secret_detection }
  - { type: require_approval, tools: [wire] }
  - { type: budget, limit: 1, per: agent }
  - { type: budget, tools: [refund], amount: args.amount, limit: 100 }
  - { type: data_flow, sinks: { send_email: [to] } }
  - { type: output_scan, categories: [ssn, credit_card], pii_action: REDACT, secret_action: BLOCK }
