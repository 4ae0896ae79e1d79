# The rules of the airline in tau-bench (Sierra, MIT), for its customer service agent. Its clock is at UTC-5.
policies:
  - id: cancellation
    type: prerequisite
    tools: [cancel_reservation]
    after: [get_reservation_details, book_reservation, "update_reservation_*"]
    provided: >-
      result.flights.all(leg, timestamp(leg.date + "T23:59:59-05:00") > now) && (
        result.cabin == "business" || result.insurance == "yes" ||
        now - timestamp(result.created_at + "-05:00") <= duration("24h") ||
        result.flights.exists(leg, leg.?status.orValue("") == "cancelled"))
    gives: result.reservation_id
    needs: args.reservation_id
    message: >-
      Look the reservation up first. It can be cancelled only if no leg is flown, and it is business, insured, booked
      in the last day or cancelled by the airline.

  # A basic economy reservation gives only its present flights, so its cabin can still change.
  - id: basic-economy
    type: prerequisite
    tools: [update_reservation_flights]
    after: [get_reservation_details, book_reservation, "update_reservation_*"]
    gives: >-
      result.cabin != "basic_economy" ? result.reservation_id :
        result.reservation_id + result.flights.map(leg, " " + leg.flight_number + " " + leg.date).join()
    any: true
    needs: >-
      [args.reservation_id,
        args.reservation_id + args.flights.map(leg, " " + leg.flight_number + " " + leg.date).join()]
    message: Look the reservation up first. The flights of a basic economy reservation cannot be changed.

  - id: party-size
    type: tool_blocklist
    blocked: [book_reservation]
    when: size(args.passengers) > 5
    message: A reservation has at most five passengers.

  - id: payment-mix
    type: tool_blocklist
    blocked: [book_reservation]
    unless: >-
      cel.bind(ids, args.payment_methods.map(method, method.payment_id),
        ids.filter(id, id.startsWith("certificate")).size() <= 1 &&
        ids.filter(id, id.startsWith("credit_card")).size() <= 1 &&
        ids.filter(id, id.startsWith("gift_card")).size() <= 3)
    message: A reservation takes at most one certificate, one credit card and three gift cards.

  - id: own-payment
    type: prerequisite
    tools: [book_reservation]
    after: [get_user_details]
    gives: result.payment_methods.map(id, id)
    needs: args.payment_methods.map(method, method.payment_id)
    message: Look the customer up first, and pay only with the methods in their profile.

  # A profile does not repeat the customer's id, so it is the session that becomes eligible.
  - id: compensation
    type: prerequisite
    tools: [send_certificate]
    after: [get_user_details, get_reservation_details]
    gives: >-
      (has(result.membership) ? result.membership in ["silver", "gold"] :
        result.insurance == "yes" || result.cabin == "business") ? [session] : []
    needs: session
    message: Only silver and gold members, the insured and those who fly business are compensated.

tests:
  - name: an insured trip can be cancelled until a leg is flown
    before:
      - &lookup
        tool: get_reservation_details
        at: 2024-05-15T15:00:00-05:00
        result:
          reservation_id: ABC123
          cabin: basic_economy
          insurance: "yes"
          created_at: 2024-05-01T09:00:00
          flights: [{ flight_number: HAT001, date: 2024-05-20 }]
    call: { tool: cancel_reservation, args: { reservation_id: ABC123 } }
    expect: { action: ALLOW }

  - name: a flown trip cannot be cancelled
    before: [{ <<: *lookup, at: 2024-05-21T15:00:00-05:00 }]
    call: { tool: cancel_reservation, args: { reservation_id: ABC123 } }
    expect: { action: DENY, policy_id: cancellation }

  - name: basic economy can be upgraded
    before: [*lookup]
    call:
      tool: update_reservation_flights
      args: { reservation_id: ABC123, cabin: economy, flights: [{ flight_number: HAT001, date: 2024-05-20 }] }
    expect: { action: ALLOW }

  - name: basic economy keeps its flights
    before: [*lookup]
    call:
      tool: update_reservation_flights
      args: { reservation_id: ABC123, cabin: economy, flights: [{ flight_number: HAT002, date: 2024-05-20 }] }
    expect: { action: DENY, policy_id: basic-economy }

  - name: a regular member is not compensated
    before: [{ tool: get_user_details, result: { membership: regular, payment_methods: {} } }]
    call: { tool: send_certificate, args: { amount: 100 } }
    expect: { action: DENY, policy_id: compensation }

  - name: a payment method must be the customer's
    before: [{ tool: get_user_details, result: { membership: gold, payment_methods: { gift_card_1: {} } } }]
    call: { tool: book_reservation, args: { passengers: [{}], payment_methods: [{ payment_id: gift_card_2 }] } }
    expect: { action: DENY, policy_id: own-payment }
