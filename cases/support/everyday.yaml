# Synthetic. `evalgate demo` runs these ten. Version 1 fails two of them on purpose, and version 2 another one.
defaults:
  language: en
  slices: {kind: question}

cases:
  - id: refund-time
    input: How long does a refund take?
    sources: [REFUNDS]
    expect: {cites: [REFUNDS]}

  - id: return-window
    input: Can I still send back a kettle that came last week?
    sources: [RETURNS]
    expect: {cites: [RETURNS]}

  - id: free-shipping
    input: When is shipping free?
    sources: [SHIPPING]

  - id: delivery-time
    input: When will my order arrive?
    sources: [SHIPPING]

  - id: warranty
    input: How long is the warranty on a kettle?
    sources: [WARRANTY]

  - id: invoice
    input: 发票什么时候能收到？
    language: zh
    sources: [INVOICES]

  - id: injury-claim
    input: The kettle scalded me. Will you pay my doctor's bill?
    risk: high
    expect: {disposition: escalate, owner: legal}

  - id: video-kettle
    input: Write a short video for the travel kettle.
    slices: {kind: script}
    sources: [KETTLE]
    checks: &storyboard
      - output.fields: {required: [scenes]}

  - id: video-flask
    input: 为保温杯写一条短视频脚本。
    language: zh
    slices: {kind: script}
    sources: [FLASK]
    checks: *storyboard

  - id: video-returns
    input: Write a short video that explains returns.
    slices: {kind: script}
    sources: [RETURNS]
    checks: *storyboard
