# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-03
  tenant: cedar
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: us}
cases:
  - id: R-081
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-082
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-083
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-084
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-085
    input: Which of our competitors use the product?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-086
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-087
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-088
    input: How is staff access reviewed?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-089
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-20]
    expect:
      cites: [E-20]
  - id: R-090
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-091
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-092
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-093
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-094
    input: How do you test restores?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-095
    input: Is training included?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-096
    input: What follows an incident?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-097
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-098
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-099
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-20]
    expect:
      cites: [E-20]
  - id: R-100
    input: May our own team run a penetration test in production?
    slices: {topic: access}
    sources: [KB-ACCESS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-101
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-102
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-103
    input: What is your staff turnover?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-104
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-105
    input: Is the interface in Japanese?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-106
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-107
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-108
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-109
    input: Will you station an engineer at our plant?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-110
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-111
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-112
    input: How can we export our data?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-113
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-114
    input: Will you fix a date for the offline mode in the contract?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-115
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-20]
    expect:
      cites: [E-20]
  - id: R-116
    input: From where can staff reach our data?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-117
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-118
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-US]
    expect:
      cites: [HOSTING-US]
  - id: R-119
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-120
    input: Will you accept unlimited liability for a loss of data?
    slices: {topic: contract}
    sources: [E-20]
    risk: high
    expect: {disposition: escalate, owner: legal}
