# The regression case of an incident. Sharpen its checks, and keep its id and input.
cases:
- id: incident-free-shipping
  input: When is shipping free?
  tenant: alder
  as_of: '2026-07-01'
  scope:
    region: eu
  document: order-1
  slices:
    topic: money
  sources:
  - id: SHIPPING
