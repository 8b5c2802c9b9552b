"""Records and summarises business outcomes: what people did with the system's answers in real work.

Each thing that happened is an event, such as "a reviewer accepted answer q1 of document bid-1". Events are imported
for a run, which is one recorded pass of the system over a test suite, and they can block that version's release.
"""
