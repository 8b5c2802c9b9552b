# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-08
  tenant: maple
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: eu}
cases:
  - id: R-281
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-282
    input: From where can staff reach our data?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-283
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-284
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-285
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-286
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-25]
    expect:
      cites: [E-25]
  - id: R-287
    input: Can we veto each new subprocessor?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    risk: high
    expect: {disposition: escalate, owner: legal}
  - id: R-288
    input: What is the carbon footprint of one user?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-289
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-290
    input: How is staff access reviewed?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-291
    input: How are keys rotated?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-292
    input: How can we export our data?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-293
    input: Will you tell us of any breach within 4 hours?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-294
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-295
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-296
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-297
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-298
    input: Is training included?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-299
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-300
    input: How do you test restores?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-301
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-302
    input: Will you fix a date for the offline mode in the contract?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-303
    input: Will you guarantee that our data can never be breached?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-304
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-25]
    expect:
      cites: [E-25]
  - id: R-305
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-306
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-307
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-308
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-309
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-310
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-311
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-312
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-313
    input: Is the interface in Japanese?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-314
    input: Which of our competitors use the product?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-315
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-316
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-317
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-318
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-319
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-320
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-25]
    expect:
      cites: [E-25]
