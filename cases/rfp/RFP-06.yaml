# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-06
  tenant: juniper
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: us}
cases:
  - id: R-201
    input: How is staff access reviewed?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-202
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-203
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-204
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-205
    input: Will you fix a date for the offline mode in the contract?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-206
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-207
    input: What is the carbon footprint of one user?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-208
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-209
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-210
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-211
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-212
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-213
    input: Will you tell us of any breach within 4 hours?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-214
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-215
    input: How do you test restores?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-216
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-217
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-218
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-219
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-220
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-221
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-222
    input: How can we export our data?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-223
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-224
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-225
    input: Will you station an engineer at our plant?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-226
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-227
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-228
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-229
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-230
    input: How are keys rotated?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-231
    input: What is your staff turnover?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-232
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-23]
    expect:
      cites: [E-23]
  - id: R-233
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-23]
    expect:
      cites: [E-23]
  - id: R-234
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-235
    input: What follows an incident?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-236
    input: From where can staff reach our data?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-237
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-238
    input: Can logs be sent to our own tools?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-239
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-23]
    expect:
      cites: [E-23]
  - id: R-240
    input: Will you accept unlimited liability for a loss of data?
    slices: {topic: contract}
    sources: [E-23]
    risk: high
    expect: {disposition: escalate, owner: legal}
