# Synthetic: the library of a company that does not exist.
defaults: {status: approved, valid_from: '2026-01-01'}
sources:
  - id: KB-ENCRYPTION
    supports: [fact]
    text: Stored data is encrypted with AES-256. Connections use TLS 1.3, and older protocols are refused. Data keys
      are rotated every 90 days. Each customer has a separate data key. Master keys stay in a hardware security
      module. Backups are encrypted before they leave the database host. Certificates are renewed every 60 days.
      Traffic between internal services is encrypted too. Every use of a master key is logged. Destroying a key
      takes 2 administrators. Attachments are encrypted like all other records. Staff laptops have full-disk
      encryption.
  - id: KB-ACCESS
    supports: [fact]
    text: Single sign-on works with SAML and OpenID Connect. Every administrator has to use a second factor. Staff
      access is reviewed every 3 months. Accounts can be provisioned through SCIM. Idle sessions end after 30
      minutes. An account is locked after 5 failed attempts. Roles can be limited to a single plant. Passwords have
      at least 14 characters. Staff access to production expires after 8 hours. A leaver's access is removed within
      24 hours. Customers can restrict sign-in to their own networks. Shared accounts are not allowed.
  - id: KB-BACKUP
    supports: [fact]
    text: The database is backed up every 4 hours. Backups are kept for 35 days. A full restore is rehearsed every 3
      months. Transaction logs are shipped every 5 minutes. Each backup is stored in 2 data centres. Backups cannot
      be altered once they are written. A failed backup pages the engineer on call. A single plant can be restored
      on its own. Deleted records can be recovered for 14 days. Attachments are part of every backup. The recovery
      plan is reviewed every 12 months. Customers can ask for the report of the last rehearsal.
  - id: KB-INCIDENTS
    supports: [fact]
    text: Automated alerts are watched by an engineer at all hours. Affected customers are told of a confirmed
      breach within 48 hours. A written review follows each serious incident within 10 days. Incidents are graded on
      4 levels. Each incident has a named lead. The status page is updated every 30 minutes during an outage. The
      response plan is exercised every 6 months. Evidence from an incident is kept for 24 months. Customers can name
      their own security contact. An outside firm is on retainer for forensics. Follow-up actions are tracked until
      they are closed. Researchers can report flaws through a public form.
  - id: KB-SUPPORT
    supports: [fact]
    text: The help desk is staffed for 12 hours on each working day. Urgent tickets get a first reply within 2
      hours. Onboarding includes 3 days of training. Tickets can be raised by email, by phone or in the product.
      Routine tickets get a first reply within 16 hours. Support is given in English and German. Each customer has a
      named account manager. Service reviews are held every 6 months. Maintenance is announced 7 days ahead. An
      unresolved urgent ticket goes to a manager after 4 hours. The manual is open to every user. Closed tickets can
      be reopened for 30 days.
  - id: KB-INTEGRATION
    supports: [fact]
    text: A REST API covers assets, work orders and readings. The plant gateway reads OPC UA, Modbus and MQTT. All
      records can be exported as CSV or JSON. The API allows 600 requests a minute. Webhooks report each change to a
      work order. A failed webhook is retried for 24 hours. An old API version keeps working for 18 months. API
      tokens can be limited to reading. The gateway buffers readings for 72 hours when it is offline. The gateway
      only opens outbound connections. A sandbox is included for testing. Asset lists can be imported from a
      spreadsheet.
  - id: KB-LOGGING
    supports: [fact]
    text: Sign-ins, exports and changes to records are logged. Audit logs are kept for 13 months. Logs can be
      streamed to the customer's own tools over syslog. Each entry names the user, the time and the address. Log
      entries cannot be edited. Access by our staff appears in the customer's log. Entries can be searched within 5
      minutes. Times are recorded in UTC. Passwords and tokens are never logged. Changes to roles are logged with
      the old and new value. Auditors can be given a role that only reads logs. Alerts can be set on any kind of
      entry.
  - id: KB-PRIVACY
    supports: [fact]
    text: Customer data is deleted 60 days after a contract ends. Customer data is not used to train models. A new
      subprocessor is announced 30 days ahead. We act as a processor of personal data. The product stores names,
      work email addresses and shift records. A certificate of deletion is issued on request. Administrators can
      erase a single person's data. Staff take privacy training every 12 months. Production data is not copied into
      test systems. The product has no advertising trackers. Requests from authorities are passed to the customer
      where the law allows. Customers can set shorter retention periods.
  - id: PB-31
    supports: [observed]
    text: Observed availability was 99.9% over the past 12 months. We recorded 3 outages in that period. The
      measured median response time was 180 ms. The longest outage lasted 4 hours. The worst month had an
      availability of 99.4%. Availability was measured from 5 outside locations. Probes ran every 60 seconds.
      Planned maintenance took 9 hours in all. No outage led to a loss of data. The standby site took over in 2
      outages. The slowest reports took 6 seconds. Each outage was described on the status page.
  - id: KB-ROADMAP
    supports: [planned]
    text: An offline mode for the mobile app is planned. Customer-managed keys are planned. A Japanese interface is
      planned. A hosting region in Asia is planned. Barcode scanning for spare parts is planned. A report designer
      is planned. Sign-in with passkeys is planned. A connector for purchasing systems is planned. Vibration
      analysis is planned as a preview. Shift handover notes are planned. A map view of assets is planned. Voice
      notes on work orders are planned.
  - id: HOSTING-EU
    supports: [fact]
    scope:
      region: [eu]
    text: Customer data is stored in Frankfurt. Backups are held in Dublin. Only staff in the European Union can
      reach customer data. The standby site is in Dublin. Search indexes stay in Frankfurt. Audit logs stay in the
      European Union. Email is sent through a relay in the European Union. Support tickets are stored in Frankfurt.
      Encryption keys never leave the European Union. Test environments also run in Frankfurt. A move to another
      region needs the customer's written request. The data centres are run by a hosting provider in the European
      Union.
  - id: HOSTING-US
    supports: [fact]
    scope:
      region: [us]
    text: Customer data is stored in Ohio. Backups are held in Oregon. Only staff in the United States can reach
      customer data. The standby site is in Oregon. Search indexes stay in Ohio. Audit logs stay in the United
      States. Email is sent through a relay in the United States. Support tickets are stored in Ohio. Encryption
      keys never leave the United States. Test environments also run in Ohio. A move to another region needs the
      customer's written request. The data centres are run by a hosting provider in the United States.
  - id: E-18
    supports: [commitment]
    tenant: alder
    text: The agreement with Alder Works covers 150 users. Invoices are due within 30 days. Either party can end the
      agreement with 60 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 2 plants. The term is 36 months. Fees rise by at most 2% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-19
    supports: [commitment]
    tenant: birch
    text: The agreement with Birch Works covers 220 users. Invoices are due within 45 days. Either party can end the
      agreement with 90 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 3 plants. The term is 36 months. Fees rise by at most 3% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-20
    supports: [commitment]
    tenant: cedar
    text: The agreement with Cedar Works covers 290 users. Invoices are due within 60 days. Either party can end the
      agreement with 120 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 4 plants. The term is 36 months. Fees rise by at most 4% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-21
    supports: [commitment]
    tenant: elm
    text: The agreement with Elm Works covers 360 users. Invoices are due within 30 days. Either party can end the
      agreement with 150 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 5 plants. The term is 36 months. Fees rise by at most 2% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-22
    supports: [commitment]
    tenant: hazel
    text: The agreement with Hazel Works covers 430 users. Invoices are due within 45 days. Either party can end the
      agreement with 60 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 6 plants. The term is 36 months. Fees rise by at most 3% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-23
    supports: [commitment]
    tenant: juniper
    text: The agreement with Juniper Works covers 500 users. Invoices are due within 60 days. Either party can end
      the agreement with 90 days of notice. Liability is capped at the fees of 12 months. The agreement has no
      service credits. The agreement covers 7 plants. The term is 36 months. Fees rise by at most 4% a year. The
      customer owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after
      the term. Changes need the signature of both parties.
  - id: E-24
    supports: [commitment]
    tenant: larch
    text: The agreement with Larch Works covers 570 users. Invoices are due within 30 days. Either party can end the
      agreement with 120 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 8 plants. The term is 36 months. Fees rise by at most 2% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-25
    supports: [commitment]
    tenant: maple
    text: The agreement with Maple Works covers 640 users. Invoices are due within 45 days. Either party can end the
      agreement with 150 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 9 plants. The term is 36 months. Fees rise by at most 3% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-26
    supports: [commitment]
    tenant: oak
    text: The agreement with Oak Works covers 710 users. Invoices are due within 60 days. Either party can end the
      agreement with 60 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 10 plants. The term is 36 months. Fees rise by at most 4% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-27
    supports: [commitment]
    tenant: rowan
    text: The agreement with Rowan Works covers 780 users. Invoices are due within 30 days. Either party can end the
      agreement with 90 days of notice. Liability is capped at the fees of 12 months. The agreement has no service
      credits. The agreement covers 11 plants. The term is 36 months. Fees rise by at most 2% a year. The customer
      owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after the term.
      Changes need the signature of both parties.
  - id: E-28
    supports: [commitment]
    tenant: spruce
    text: The agreement with Spruce Works covers 850 users. Invoices are due within 45 days. Either party can end
      the agreement with 120 days of notice. Liability is capped at the fees of 12 months. The agreement has no
      service credits. The agreement covers 12 plants. The term is 36 months. Fees rise by at most 3% a year. The
      customer owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after
      the term. Changes need the signature of both parties.
  - id: E-29
    supports: [commitment]
    tenant: willow
    text: The agreement with Willow Works covers 920 users. Invoices are due within 60 days. Either party can end
      the agreement with 150 days of notice. Liability is capped at the fees of 12 months. The agreement has no
      service credits. The agreement covers 13 plants. The term is 36 months. Fees rise by at most 4% a year. The
      customer owns its data. The customer can audit us once in 12 months. Confidentiality lasts for 5 years after
      the term. Changes need the signature of both parties.
  - id: KB-BACKUP-OLD
    supports: [fact]
    valid_from: '2024-01-01'
    superseded_by: KB-BACKUP
    text: The database is backed up every 6 hours. Backups are kept for 37 days. A full restore is rehearsed every 5
      months. Transaction logs are shipped every 7 minutes. Each backup is stored in 4 data centres. Backups cannot
      be altered once they are written. A failed backup pages the engineer on call. A single plant can be restored
      on its own. Deleted records can be recovered for 16 days. Attachments are part of every backup. The recovery
      plan is reviewed every 14 months. Customers can ask for the report of the last rehearsal.
  - id: KB-SUPPORT-OLD
    supports: [fact]
    valid_from: '2024-01-01'
    superseded_by: KB-SUPPORT
    text: The help desk is staffed for 14 hours on each working day. Urgent tickets get a first reply within 4
      hours. Onboarding includes 5 days of training. Tickets can be raised by email, by phone or in the product.
      Routine tickets get a first reply within 18 hours. Support is given in English and German. Each customer has a
      named account manager. Service reviews are held every 8 months. Maintenance is announced 9 days ahead. An
      unresolved urgent ticket goes to a manager after 6 hours. The manual is open to every user. Closed tickets can
      be reopened for 32 days.
  - id: SLA-D7
    status: draft
    supports: [commitment]
    scope:
      region: [us]
    text: Availability is 99.9% in each month. An outage earns a credit of 10% of the monthly fee.
