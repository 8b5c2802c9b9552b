"""Registers every command. Importing a module of commands adds them to the application."""

import evalgate.features.gate.commands.accept
import evalgate.features.gate.commands.gate
import evalgate.features.gate.commands.hook
import evalgate.features.importing.commands
import evalgate.features.importing.traces.commands
import evalgate.features.incidents.commands
import evalgate.features.judge.commands
import evalgate.features.onboarding.commands
import evalgate.features.outcomes.commands
import evalgate.features.queries.commands.figures
import evalgate.features.queries.commands.results
import evalgate.features.queries.commands.rules
import evalgate.features.review.commands.decisions
import evalgate.features.review.commands.labels
import evalgate.features.review.commands.proposals
import evalgate.features.review.commands.status
import evalgate.features.run.commands
import evalgate.features.testing.commands
import evalgate.report.commands
import evalgate.web.commands  # noqa: F401
