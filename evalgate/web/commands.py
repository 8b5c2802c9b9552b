"""Declares `evalgate serve`, which opens the workbench: web pages for browsing runs and reviewing answers.

The server is imported only when the command runs, so that other commands do not load the web libraries.
"""

from typing import Annotated

from typer import Option

from evalgate.console.app import app
from evalgate.model.errors import InputError

_DEFAULT_LINK_DAYS = 14


@app.command()
def serve(
    port: Annotated[
        int, Option("--port", metavar="PORT", min=0, max=65535, help="The port to listen on. 0 picks a free one.")
    ] = 8765,
    team: Annotated[
        bool, Option("--team", help="Let the people listed in the rulesets sign in, each with their role.")
    ] = False,
    host: Annotated[str | None, Option(metavar="ADDRESS", help="Listen on ADDRESS instead of 127.0.0.1.")] = None,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="The address that people open, such as a TLS proxy's.")
    ] = None,
    invite: Annotated[
        list[str] | None, Option(metavar="ID", help="Print a new personal link, and exit. Repeat it for more.")
    ] = None,
    days: Annotated[
        int | None, Option(metavar="N", min=1, max=366, help="How long an invitation lasts. Default: 14.")
    ] = None,
    revoke: Annotated[
        list[str] | None, Option(metavar="ID", help="Revoke this person's link, and exit. Repeat it for more.")
    ] = None,
    links: Annotated[bool, Option("--links", help="List who has a link, and until when, and exit.")] = False,
    proxy_header: Annotated[
        str | None, Option(metavar="NAME", help="Take each person's id from this header, not from links.")
    ] = None,
    proxy: Annotated[
        list[str] | None, Option(metavar="IP", help="Trust that header only from this address. Default: this machine.")
    ] = None,
) -> None:
    """Show runs, reports and the review screen in a browser.

    It listens on 127.0.0.1 only, and needs the token in the address that it prints. With --team, each person has a
    link of their own, and sees what their role allows. Press Ctrl-C to stop it.
    """
    manages_links = bool(invite or revoke or links)
    if days and not invite:
        raise InputError("--days says how long an invitation lasts. Give it with --invite.")
    if not team and (manages_links or host or url or proxy_header is not None or proxy):
        raise InputError("without --team, the workbench is for one person, on 127.0.0.1 only. Add --team.")
    if manages_links and (host or proxy_header is not None or proxy):
        raise InputError("--invite, --revoke and --links start no server. Leave out --host and the proxy's options.")

    if manages_links:
        _manage_links(invite or [], days or _DEFAULT_LINK_DAYS, revoke or [], links, url)
    elif team:
        from evalgate.web.server import run_team_server
        from evalgate.web.team.settings import TeamSettings

        run_team_server(port, TeamSettings.parse(host, url, proxy_header, proxy or []), _print_lines)
    else:
        from evalgate.web.server import run_server

        run_server(port, _announce_address)


def _manage_links(invited: list[str], days: int, revoked: list[str], should_list: bool, url: str | None) -> None:
    from evalgate.store.workspace import Workspace
    from evalgate.web.team.links import invite_people, list_links, revoke_links
    from evalgate.web.team.settings import parse_origin

    if sum(map(bool, (invited, revoked, should_list))) > 1:
        raise InputError("give just one of --invite, --revoke and --links.")
    workspace = Workspace.find(".")
    if invited:
        _print_lines(invite_people(workspace, invited, days, parse_origin(url) if url else None))
    elif revoked:
        _print_lines(revoke_links(workspace, revoked))
    else:
        _print_lines(list_links(workspace))


def _announce_address(address: str) -> None:
    print(f"Open the workbench at\n\n  {address}\n", flush=True)
    print(
        "Whoever has this address can read the runs, store reviews and start tests. Press Ctrl-C to stop it.",
        flush=True,
    )


def _print_lines(lines: list[str]) -> None:
    from evalgate.shared.phrases import printable

    print("\n".join(map(printable, lines)), flush=True)
