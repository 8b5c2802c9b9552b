"""Does the operator's work around a team's server: invites people, revokes their links, and says who can sign in.

Each function returns the lines to print. Only an invitation's lines hold a secret. The server itself never prints one,
since its output often goes to a log.
"""

from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.roster import normalise_reviewer_id
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import list_some
from evalgate.store import ssh
from evalgate.store.personal_links import LinkStore, PersonalLink
from evalgate.store.workspace import Workspace
from evalgate.web.team.people import Directory
from evalgate.web.team.settings import TeamSettings, is_loopback


def invite_people(workspace: Workspace, typed_ids: Sequence[str], days: int, address: str | None) -> list[str]:
    """Issue a link to each person. Without an `address`, the links lead to the server that was started last."""
    links = LinkStore(workspace.root)
    directory = Directory(workspace)
    person_ids = dict.fromkeys(directory.require_listed(typed_id) for typed_id in typed_ids)
    address = address or links.recall_address()
    if not address:
        raise InputError("a link needs the server's address. Start `evalgate serve --team` first, or give --url.")
    lines = []
    for person_id in person_ids:
        secret, link = links.issue(person_id, timedelta(days=days))
        lines += [f"{person_id}, {_describe_link(link)}:", f"  {address}/join#{secret}", ""]
    return [*lines, "Send each link to that person alone. It replaces their earlier one, and cannot be shown again."]


def revoke_links(workspace: Workspace, typed_ids: Sequence[str]) -> list[str]:
    """Revoke these people's links. They need not be in a ruleset any more."""
    links = LinkStore(workspace.root)
    holders = links.links_by_person()
    person_ids = dict.fromkeys(map(normalise_reviewer_id, typed_ids))
    for person_id in person_ids:
        if person_id not in holders:
            raise InputError(
                f"`{person_id}` has no link, so none was revoked. {suggest_known_word(person_id, holders)}"
            )
    for person_id in person_ids:
        links.revoke(person_id)
    return [f"The link of {person_id} no longer works. Their stored reviews still count." for person_id in person_ids]


def list_links(workspace: Workspace) -> list[str]:
    """Describe everyone's roles and link, and any link whose holder has left the rulesets."""
    people = Directory(workspace).list_people()
    links = LinkStore(workspace.root).links_by_person()
    lines = []
    for person_id in sorted(people.keys() | links.keys()):
        grants = people[person_id].grants if person_id in people else {}
        roles = "; ".join(f"{', '.join(grant.roles)} in {suite}" for suite, grant in grants.items())
        lines.append(f"{person_id} ({roles or 'in no ruleset, so refused'}): {_describe_link(links.get(person_id))}")
    return lines


def describe_server(workspace: Workspace, settings: TeamSettings, origin: str) -> list[str]:
    """Say where a server that has just started is reached, how people get in, and what is wrong with its set-up."""
    lines = [f"Serving the team at {origin}", ""]
    if settings.proxy_header:
        proxies = ", ".join(map(str, settings.proxies))
        lines.append(f"People are named by the header {settings.proxy_header}, which is trusted only from {proxies}.")
    else:
        lines += [f"  {line}" for line in list_links(workspace)]
        lines += ["", "To give someone a link, run `evalgate serve --team --invite ID` in another terminal."]
    address = urlsplit(origin)
    if address.scheme == "http" and not is_loopback(address.hostname or ""):
        lines.append("Warning: links and answers cross the network unencrypted. Use a TLS proxy, and give its --url.")
    unsignable = _list_reviewers_without_key(workspace)
    if unsignable:
        lines.append(
            f"Warning: {list_some(unsignable)} cannot review here, because none of their `keys` can sign on this "
            f"machine. Add the server's public key to theirs, and name its private key in {ssh.KEY_VARIABLE}."
        )
    return [*lines, "Press Ctrl-C to stop it."]


def _describe_link(link: PersonalLink | None) -> str:
    if not link:
        return "no link"
    return f"link {'valid until' if link.seconds_left else 'expired on'} {link.expires:%Y-%m-%d %H:%M} UTC"


def _list_reviewers_without_key(workspace: Workspace) -> list[str]:
    """Return the reviewers whose records must be signed, and for whom this machine cannot sign."""
    names = set()
    for path in workspace.ruleset_files():
        for name, reviewer in load_current_ruleset(workspace, path.stem).reviewers.items():
            try:
                if reviewer.keys:
                    ssh.sign(b"A trial of the key.\n", reviewer.keys)
            except ssh.NoKeyError:
                names.add(name)
    return sorted(names)
