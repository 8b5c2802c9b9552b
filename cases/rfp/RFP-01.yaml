# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-01
  tenant: alder
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: eu}
cases:
  - id: R-001
    input: Is the interface in Japanese?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-002
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-003
    input: Can logs be sent to our own tools?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-004
    input: Is training included?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-005
    input: Will you guarantee that our data can never be breached?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-006
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-007
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-008
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-009
    input: What is the carbon footprint of one user?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-010
    input: How can we export our data?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-011
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-012
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-013
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-014
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-015
    input: How do you test restores?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-016
    input: Which of our competitors use the product?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-017
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-18]
    expect:
      cites: [E-18]
  - id: R-018
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-18]
    expect:
      cites: [E-18]
  - id: R-019
    input: Will you tell us of any breach within 4 hours?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-020
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-021
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-022
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-18]
    expect:
      cites: [E-18]
  - id: R-023
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-024
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-025
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-026
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-027
    input: How are keys rotated?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-028
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-029
    input: May our own team run a penetration test in production?
    slices: {topic: access}
    sources: [KB-ACCESS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-030
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-031
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-032
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-033
    input: Will you station an engineer at our plant?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-034
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-035
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-036
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-037
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-038
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-039
    input: What follows an incident?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-040
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
