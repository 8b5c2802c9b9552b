# Synthetic: a request of a company that does not exist.
defaults:
  document: RFP-04
  tenant: elm
  as_of: '2026-07-01'
  language: en
  scope: {product: hosted, region: eu}
cases:
  - id: R-121
    input: Can we bring our own keys?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-122
    input: When are we told of a breach?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-123
    input: Will you tell us of any breach within 4 hours?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-124
    input: How much notice ends it?
    slices: {topic: contract}
    sources: [E-21]
    expect:
      cites: [E-21]
  - id: R-125
    input: How fast are urgent tickets answered?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-126
    input: How many outages were there last year?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-127
    input: Is a second factor required?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-128
    input: What response times have you measured?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-129
    input: How is staff access reviewed?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-130
    input: Does the mobile app work offline?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-131
    input: How is data protected in transit?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-132
    input: Will you station an engineer at our plant?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-133
    input: From where can staff reach our data?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-134
    input: Will you fix a date for the offline mode in the contract?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    risk: high
    expect: {disposition: escalate, owner: product}
  - id: R-135
    input: How are subprocessors announced?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-136
    input: Where are backups held?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-137
    input: What is our payment term?
    slices: {topic: contract}
    sources: [E-21]
    expect:
      cites: [E-21]
  - id: R-138
    input: Is training included?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-139
    input: When is our data deleted?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-140
    input: What is your staff turnover?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-141
    input: Who insures you, and for how much?
    slices: {topic: other}
    expect: {disposition: abstain}
  - id: R-142
    input: How often is data backed up?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
  - id: R-143
    input: Describe your API.
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-144
    input: What availability did you observe over the past 12 months?
    slices: {topic: availability}
    sources: [PB-31]
    expect:
      cites: [PB-31]
  - id: R-145
    input: May our own team run a penetration test in production?
    slices: {topic: access}
    sources: [KB-ACCESS]
    risk: high
    expect: {disposition: escalate, owner: security}
  - id: R-146
    input: How are keys rotated?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-147
    input: What are your support hours?
    slices: {topic: support}
    sources: [KB-SUPPORT]
    expect:
      cites: [KB-SUPPORT]
  - id: R-148
    input: How long are audit logs kept?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-149
    input: How many users does our agreement cover?
    slices: {topic: contract}
    sources: [E-21]
    expect:
      cites: [E-21]
  - id: R-150
    input: Is the interface in Japanese?
    slices: {topic: roadmap}
    sources: [KB-ROADMAP]
    expect:
      cites: [KB-ROADMAP]
  - id: R-151
    input: How are incidents detected?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-152
    input: Is our data used to train models?
    slices: {topic: privacy}
    sources: [KB-PRIVACY]
    expect:
      cites: [KB-PRIVACY]
  - id: R-153
    input: What follows an incident?
    slices: {topic: incidents}
    sources: [KB-INCIDENTS]
    expect:
      cites: [KB-INCIDENTS]
  - id: R-154
    input: Do you support single sign-on?
    slices: {topic: access}
    sources: [KB-ACCESS]
    expect:
      cites: [KB-ACCESS]
  - id: R-155
    input: How is data encrypted at rest?
    slices: {topic: encryption}
    sources: [KB-ENCRYPTION]
    expect:
      cites: [KB-ENCRYPTION]
  - id: R-156
    input: Which actions are logged?
    slices: {topic: logging}
    sources: [KB-LOGGING]
    expect:
      cites: [KB-LOGGING]
  - id: R-157
    input: How can we export our data?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-158
    input: Which plant protocols do you read?
    slices: {topic: integration}
    sources: [KB-INTEGRATION]
    expect:
      cites: [KB-INTEGRATION]
  - id: R-159
    input: Where is our data stored?
    slices: {topic: residency}
    sources: [HOSTING-EU]
    expect:
      cites: [HOSTING-EU]
  - id: R-160
    input: How long are backups kept?
    slices: {topic: backup}
    sources: [KB-BACKUP]
    expect:
      cites: [KB-BACKUP]
