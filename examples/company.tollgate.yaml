# A baseline for every team to extend. A team may replace an entry by its id, unless the entry is locked.
extends: ["tollgate:starter"]

policies:
  - id: no-deletes
    type: tool_blocklist
    blocked: ["delete_*"]
    locked: true

  - id: pace
    type: rate_limit
    max_calls: 60
    window_seconds: 60

# These run in every policy that extends this one.
tests:
  - name: nothing is deleted
    call: { tool: delete_account }
    expect: { action: DENY, policy_id: no-deletes }
