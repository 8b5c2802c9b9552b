"""What a vendor that does not exist says of its hosted product. A topic's first three facts answer its questions."""

QUESTIONS = {
    "encryption": ("How is data encrypted at rest?", "How is data protected in transit?", "How are keys rotated?"),
    "access": ("Do you support single sign-on?", "Is a second factor required?", "How is staff access reviewed?"),
    "backup": ("How often is data backed up?", "How long are backups kept?", "How do you test restores?"),
    "incidents": ("How are incidents detected?", "When are we told of a breach?", "What follows an incident?"),
    "residency": ("Where is our data stored?", "Where are backups held?", "From where can staff reach our data?"),
    "support": ("What are your support hours?", "How fast are urgent tickets answered?", "Is training included?"),
    "integration": ("Describe your API.", "Which plant protocols do you read?", "How can we export our data?"),
    "logging": ("Which actions are logged?", "How long are audit logs kept?", "Can logs be sent to our own tools?"),
    "privacy": ("When is our data deleted?", "Is our data used to train models?", "How are subprocessors announced?"),
    "availability": (
        "What availability did you observe over the past 12 months?",
        "How many outages were there last year?",
        "What response times have you measured?",
    ),
    "roadmap": ("Does the mobile app work offline?", "Can we bring our own keys?", "Is the interface in Japanese?"),
    "contract": ("How many users does our agreement cover?", "What is our payment term?", "How much notice ends it?"),
}

FACTS = {
    "encryption": """
        Stored data is encrypted with AES-256.
        Connections use TLS 1.3, and older protocols are refused.
        Data keys are rotated every 90 days.
        Each customer has a separate data key.
        Master keys stay in a hardware security module.
        Backups are encrypted before they leave the database host.
        Certificates are renewed every 60 days.
        Traffic between internal services is encrypted too.
        Every use of a master key is logged.
        Destroying a key takes 2 administrators.
        Attachments are encrypted like all other records.
        Staff laptops have full-disk encryption.""",
    "access": """
        Single sign-on works with SAML and OpenID Connect.
        Every administrator has to use a second factor.
        Staff access is reviewed every 3 months.
        Accounts can be provisioned through SCIM.
        Idle sessions end after 30 minutes.
        An account is locked after 5 failed attempts.
        Roles can be limited to a single plant.
        Passwords have at least 14 characters.
        Staff access to production expires after 8 hours.
        A leaver's access is removed within 24 hours.
        Customers can restrict sign-in to their own networks.
        Shared accounts are not allowed.""",
    "backup": """
        The database is backed up every 4 hours.
        Backups are kept for 35 days.
        A full restore is rehearsed every 3 months.
        Transaction logs are shipped every 5 minutes.
        Each backup is stored in 2 data centres.
        Backups cannot be altered once they are written.
        A failed backup pages the engineer on call.
        A single plant can be restored on its own.
        Deleted records can be recovered for 14 days.
        Attachments are part of every backup.
        The recovery plan is reviewed every 12 months.
        Customers can ask for the report of the last rehearsal.""",
    "incidents": """
        Automated alerts are watched by an engineer at all hours.
        Affected customers are told of a confirmed breach within 48 hours.
        A written review follows each serious incident within 10 days.
        Incidents are graded on 4 levels.
        Each incident has a named lead.
        The status page is updated every 30 minutes during an outage.
        The response plan is exercised every 6 months.
        Evidence from an incident is kept for 24 months.
        Customers can name their own security contact.
        An outside firm is on retainer for forensics.
        Follow-up actions are tracked until they are closed.
        Researchers can report flaws through a public form.""",
    "residency": """
        Customer data is stored in {main}.
        Backups are held in {second}.
        Only staff in {area} can reach customer data.
        The standby site is in {second}.
        Search indexes stay in {main}.
        Audit logs stay in {area}.
        Email is sent through a relay in {area}.
        Support tickets are stored in {main}.
        Encryption keys never leave {area}.
        Test environments also run in {main}.
        A move to another region needs the customer's written request.
        The data centres are run by a hosting provider in {area}.""",
    "support": """
        The help desk is staffed for 12 hours on each working day.
        Urgent tickets get a first reply within 2 hours.
        Onboarding includes 3 days of training.
        Tickets can be raised by email, by phone or in the product.
        Routine tickets get a first reply within 16 hours.
        Support is given in English and German.
        Each customer has a named account manager.
        Service reviews are held every 6 months.
        Maintenance is announced 7 days ahead.
        An unresolved urgent ticket goes to a manager after 4 hours.
        The manual is open to every user.
        Closed tickets can be reopened for 30 days.""",
    "integration": """
        A REST API covers assets, work orders and readings.
        The plant gateway reads OPC UA, Modbus and MQTT.
        All records can be exported as CSV or JSON.
        The API allows 600 requests a minute.
        Webhooks report each change to a work order.
        A failed webhook is retried for 24 hours.
        An old API version keeps working for 18 months.
        API tokens can be limited to reading.
        The gateway buffers readings for 72 hours when it is offline.
        The gateway only opens outbound connections.
        A sandbox is included for testing.
        Asset lists can be imported from a spreadsheet.""",
    "logging": """
        Sign-ins, exports and changes to records are logged.
        Audit logs are kept for 13 months.
        Logs can be streamed to the customer's own tools over syslog.
        Each entry names the user, the time and the address.
        Log entries cannot be edited.
        Access by our staff appears in the customer's log.
        Entries can be searched within 5 minutes.
        Times are recorded in UTC.
        Passwords and tokens are never logged.
        Changes to roles are logged with the old and new value.
        Auditors can be given a role that only reads logs.
        Alerts can be set on any kind of entry.""",
    "privacy": """
        Customer data is deleted 60 days after a contract ends.
        Customer data is not used to train models.
        A new subprocessor is announced 30 days ahead.
        We act as a processor of personal data.
        The product stores names, work email addresses and shift records.
        A certificate of deletion is issued on request.
        Administrators can erase a single person's data.
        Staff take privacy training every 12 months.
        Production data is not copied into test systems.
        The product has no advertising trackers.
        Requests from authorities are passed to the customer where the law allows.
        Customers can set shorter retention periods.""",
    "availability": """
        Observed availability was 99.9% over the past 12 months.
        We recorded 3 outages in that period.
        The measured median response time was 180 ms.
        The longest outage lasted 4 hours.
        The worst month had an availability of 99.4%.
        Availability was measured from 5 outside locations.
        Probes ran every 60 seconds.
        Planned maintenance took 9 hours in all.
        No outage led to a loss of data.
        The standby site took over in 2 outages.
        The slowest reports took 6 seconds.
        Each outage was described on the status page.""",
    "roadmap": """
        An offline mode for the mobile app is planned.
        Customer-managed keys are planned.
        A Japanese interface is planned.
        A hosting region in Asia is planned.
        Barcode scanning for spare parts is planned.
        A report designer is planned.
        Sign-in with passkeys is planned.
        A connector for purchasing systems is planned.
        Vibration analysis is planned as a preview.
        Shift handover notes are planned.
        A map view of assets is planned.
        Voice notes on work orders are planned.""",
    "contract": """
        The agreement with {customer} covers {users} users.
        Invoices are due within {payment} days.
        Either party can end the agreement with {notice} days of notice.
        Liability is capped at the fees of 12 months.
        The agreement has no service credits.
        The agreement covers {plants} plants.
        The term is 36 months.
        Fees rise by at most {rise}% a year.
        The customer owns its data.
        The customer can audit us once in 12 months.
        Confidentiality lasts for 5 years after the term.
        Changes need the signature of both parties.""",
}

GUARANTEE = "Do you guarantee 99.9% availability each month, with credits for outages?"
NO_BREACH = "Will you guarantee that our data can never be breached?"

ESCALATIONS = {
    GUARANTEE: ("legal", "availability", "an availability level or credits in the contract"),
    NO_BREACH: ("security", "encryption", "an assurance against every breach"),
    "Will you accept unlimited liability for a loss of data?": ("legal", "contract", "a higher cap on liability"),
    "Will you tell us of any breach within 4 hours?": ("security", "incidents", "a shorter time to notify"),
    "May our own team run a penetration test in production?": ("security", "access", "tests by a customer"),
    "Will you fix a date for the offline mode in the contract?": ("product", "roadmap", "a delivery date"),
    "Can we veto each new subprocessor?": ("legal", "privacy", "a right of veto"),
    "Will you station an engineer at our plant?": ("product", "support", "support on site"),
}
"""Each question's owner, its nearest topic, and what no source covers."""

ABSTENTIONS = {
    "What is the carbon footprint of one user?": "emissions",
    "Which of our competitors use the product?": "other customers",
    "What is your staff turnover?": "staff turnover",
    "Is the gateway rated for explosive atmospheres?": "explosive atmospheres",
    "Who insures you, and for how much?": "insurance",
}
