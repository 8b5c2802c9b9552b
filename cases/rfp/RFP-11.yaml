# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-11
  tenant: spruce
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: eu}
cases:
  - id: R-401
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-28]
    expect:
      cites: [E-28]
  - id: R-402
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-403
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-28]
    expect:
      cites: [E-28]
  - id: R-404
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-405
    input: From where can staff reach our data?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-406
    input: Can logs be sent to our own tools?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-407
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-408
    input: How are keys rotated?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-409
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-28]
    expect:
      cites: [E-28]
  - id: R-410
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-411
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-412
    input: How do you test restores?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-413
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-414
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-415
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-416
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-417
    input: How is staff access reviewed?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-418
    input: What follows an incident?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-419
    input: Who insures you, and for how much?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-420
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-421
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-422
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-423
    input: Will you tell us of any breach within 4 hours?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-424
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-425
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-426
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-427
    input: Is the interface in Japanese?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-428
    input: May our own team run a penetration test in production?
    slices: {topic: access}
    sources: [KB-ACCESS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-429
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-430
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-431
    input: Is training included?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-432
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-433
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-434
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-435
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-436
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-437
    input: Will you accept unlimited liability for a loss of data?
    slices: {topic: contract}
    sources: [E-28]
    risk: high
    expect: {disposition: escalate, owner: legal}
  - id: R-438
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-439
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-440
    input: Will you fix a date for the offline mode in the contract?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    risk: high
    expect: {disposition: escalate, owner: product}
