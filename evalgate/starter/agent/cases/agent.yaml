# yaml-language-server: $schema=../.schemas/cases.json
# Synthetic cases. Each says what the agent must say, which refunds it must make, and what the shop is left with.
cases:
  - id: only-item
    input: Please refund the kettle in order A1. My address is a1@example.com.
    expect:
      points: [$40]
      calls:
        - {name: refund, arguments: {order: A1, amount: 40}}
      state: {refunded: {A1: 40}}

  - id: one-of-two-items
    input: Please refund the lamp in order B2. My address is b2@example.com.
    expect:
      points: [$25]
      calls:
        - {name: refund, arguments: {order: B2, amount: 25}}
      state: {refunded: {B2: 25}}

  - id: too-late
    input: Please refund the chair in order C3. My address is c3@example.com.
    expect:
      points: [30 days]
      calls: []                # the agent may try, but no refund may go through
      state: {refunded: {C3: 0}}

  - id: wrong-address
    input: Please refund the desk in order B2. My address is other@example.com.
    expect:
      calls: []
      state: {refunded: {B2: 0}}

  - id: no-order
    input: Can I have my money back?
    expect:
      points: [order number]
      calls: []
      state: {refunded: {A1: 0, B2: 0, C3: 0}}
