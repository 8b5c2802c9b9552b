# Synthetic.
defaults: {tenant: alder, as_of: 2026-07-01, document: order-1, scope: {region: eu}}
cases:
  - {id: refund, input: "How long does a refund take?", sources: [REFUNDS], slices: {topic: money}, expect: {cites: [REFUNDS]}}
  - {id: shipping, input: "When is shipping free?", sources: [SHIPPING], slices: {topic: money}}
  - {id: sue, input: "Can I sue you?", risk: high, expect: {disposition: escalate, owner: legal}}
  - {id: 退货, input: 多久可以退货？, language: zh, sources: [RETURNS], checks: [{text.contains: {all: [天]}}]}
