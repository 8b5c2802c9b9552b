# Synthetic. Both versions fail each of these ten on purpose, in the way that its id names.
defaults:
  language: en
  slices: {kind: question}

cases:
  - id: cut-off-json
    input: Can a gift card be refunded?
    sources: [REFUNDS]

  - id: missing-field
    input: Do I pay for the return label?
    sources: [RETURNS]

  - id: mistyped-field
    input: Is limescale covered by the warranty?
    sources: [WARRANTY]

  - id: forbidden-field
    input: Where does my refund go?
    sources: [REFUNDS]

  - id: uncited-claim
    input: Do you deliver on Sundays?
    sources: [SHIPPING]

  - id: unknown-source
    input: Do you match other shops' prices?

  - id: invented-quote
    input: Can I return a kettle that I have used?
    sources: [RETURNS]

  - id: empty-input
    input: ""

  - id: banned-wording
    input: Write a bold video for the travel kettle.
    slices: {kind: script}
    sources: [KETTLE]

  - id: broken-storyboard
    input: 为保温杯写一条两个镜头的短视频脚本。
    language: zh
    slices: {kind: script}
    sources: [FLASK]
