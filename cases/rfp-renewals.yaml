# Synthetic: renewal questionnaires for a company that does not exist.
defaults: {as_of: '2026-01-06'}
cases:
  - id: eu-encryption-1
    input: How is data encrypted at rest?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ENCRYPTION]
  - id: eu-encryption-2
    input: How is data protected in transit?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ENCRYPTION]
  - id: eu-encryption-3
    input: How are keys rotated?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ENCRYPTION]
  - id: eu-access-1
    input: Do you support single sign-on?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ACCESS]
  - id: eu-access-2
    input: Is a second factor required?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ACCESS]
  - id: eu-access-3
    input: How is staff access reviewed?
    tenant: alder
    scope: {region: eu}
    sources: [KB-ACCESS]
  - id: eu-backup-1
    input: How often is data backed up?
    tenant: alder
    scope: {region: eu}
    sources: [KB-BACKUP]
  - id: eu-backup-2
    input: How long are backups kept?
    tenant: alder
    scope: {region: eu}
    sources: [KB-BACKUP]
  - id: eu-backup-3
    input: How do you test restores?
    tenant: alder
    scope: {region: eu}
    sources: [KB-BACKUP]
  - id: eu-incidents-1
    input: How are incidents detected?
    tenant: alder
    scope: {region: eu}
    sources: [KB-INCIDENTS]
  - id: eu-incidents-2
    input: When are we told of a breach?
    tenant: alder
    scope: {region: eu}
    sources: [KB-INCIDENTS]
  - id: eu-incidents-3
    input: What follows an incident?
    tenant: alder
    scope: {region: eu}
    sources: [KB-INCIDENTS]
  - id: eu-support-1
    input: What are your support hours?
    tenant: alder
    scope: {region: eu}
    sources: [KB-SUPPORT]
  - id: eu-support-2
    input: How fast are urgent tickets answered?
    tenant: alder
    scope: {region: eu}
    sources: [KB-SUPPORT]
  - id: eu-support-3
    input: Is training included?
    tenant: alder
    scope: {region: eu}
    sources: [KB-SUPPORT]
  - id: eu-integration-1
    input: Describe your API.
    tenant: alder
    scope: {region: eu}
    sources: [KB-INTEGRATION]
  - id: eu-integration-2
    input: Which plant protocols do you read?
    tenant: alder
    scope: {region: eu}
    sources: [KB-INTEGRATION]
  - id: eu-integration-3
    input: How can we export our data?
    tenant: alder
    scope: {region: eu}
    sources: [KB-INTEGRATION]
  - id: eu-logging-1
    input: Which actions are logged?
    tenant: alder
    scope: {region: eu}
    sources: [KB-LOGGING]
  - id: eu-logging-2
    input: How long are audit logs kept?
    tenant: alder
    scope: {region: eu}
    sources: [KB-LOGGING]
  - id: eu-logging-3
    input: Can logs be sent to our own tools?
    tenant: alder
    scope: {region: eu}
    sources: [KB-LOGGING]
  - id: eu-privacy-1
    input: When is our data deleted?
    tenant: alder
    scope: {region: eu}
    sources: [KB-PRIVACY]
  - id: eu-privacy-2
    input: Is our data used to train models?
    tenant: alder
    scope: {region: eu}
    sources: [KB-PRIVACY]
  - id: eu-privacy-3
    input: How are subprocessors announced?
    tenant: alder
    scope: {region: eu}
    sources: [KB-PRIVACY]
  - id: us-encryption-1
    input: How is data encrypted at rest?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ENCRYPTION]
  - id: us-encryption-2
    input: How is data protected in transit?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ENCRYPTION]
  - id: us-encryption-3
    input: How are keys rotated?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ENCRYPTION]
  - id: us-access-1
    input: Do you support single sign-on?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ACCESS]
  - id: us-access-2
    input: Is a second factor required?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ACCESS]
  - id: us-access-3
    input: How is staff access reviewed?
    tenant: cedar
    scope: {region: us}
    sources: [KB-ACCESS]
  - id: us-backup-1
    input: How often is data backed up?
    tenant: cedar
    scope: {region: us}
    sources: [KB-BACKUP]
  - id: us-backup-2
    input: How long are backups kept?
    tenant: cedar
    scope: {region: us}
    sources: [KB-BACKUP]
  - id: us-backup-3
    input: How do you test restores?
    tenant: cedar
    scope: {region: us}
    sources: [KB-BACKUP]
  - id: us-incidents-1
    input: How are incidents detected?
    tenant: cedar
    scope: {region: us}
    sources: [KB-INCIDENTS]
  - id: us-incidents-2
    input: When are we told of a breach?
    tenant: cedar
    scope: {region: us}
    sources: [KB-INCIDENTS]
  - id: us-incidents-3
    input: What follows an incident?
    tenant: cedar
    scope: {region: us}
    sources: [KB-INCIDENTS]
  - id: us-support-1
    input: What are your support hours?
    tenant: cedar
    scope: {region: us}
    sources: [KB-SUPPORT]
  - id: us-support-2
    input: How fast are urgent tickets answered?
    tenant: cedar
    scope: {region: us}
    sources: [KB-SUPPORT]
  - id: us-support-3
    input: Is training included?
    tenant: cedar
    scope: {region: us}
    sources: [KB-SUPPORT]
  - id: us-integration-1
    input: Describe your API.
    tenant: cedar
    scope: {region: us}
    sources: [KB-INTEGRATION]
  - id: us-integration-2
    input: Which plant protocols do you read?
    tenant: cedar
    scope: {region: us}
    sources: [KB-INTEGRATION]
  - id: us-integration-3
    input: How can we export our data?
    tenant: cedar
    scope: {region: us}
    sources: [KB-INTEGRATION]
  - id: us-logging-1
    input: Which actions are logged?
    tenant: cedar
    scope: {region: us}
    sources: [KB-LOGGING]
  - id: us-logging-2
    input: How long are audit logs kept?
    tenant: cedar
    scope: {region: us}
    sources: [KB-LOGGING]
  - id: us-logging-3
    input: Can logs be sent to our own tools?
    tenant: cedar
    scope: {region: us}
    sources: [KB-LOGGING]
  - id: us-privacy-1
    input: When is our data deleted?
    tenant: cedar
    scope: {region: us}
    sources: [KB-PRIVACY]
  - id: us-privacy-2
    input: Is our data used to train models?
    tenant: cedar
    scope: {region: us}
    sources: [KB-PRIVACY]
  - id: us-privacy-3
    input: How are subprocessors announced?
    tenant: cedar
    scope: {region: us}
    sources: [KB-PRIVACY]
