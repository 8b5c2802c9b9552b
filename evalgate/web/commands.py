"""Declares `evalgate serve`, which opens the workbench: local web pages for browsing runs and reviewing answers."""

from typing import Annotated

import typer

from evalgate.console.app import app


@app.command()
def serve(
    port: Annotated[
        int, typer.Option("--port", metavar="PORT", min=0, max=65535, help="The port to listen on. 0 picks a free one.")
    ] = 8765,
) -> None:
    """Show runs, reports and the review screen in a browser.

    It listens on 127.0.0.1 only, and needs the token in the address that it prints. Ctrl-C ends it.
    """
    from evalgate.web.server import run_server  # Imported late, so that other commands do not load the web libraries.

    def announce(address: str) -> None:
        print(f"Open the workbench at\n\n  {address}\n", flush=True)
        print("Whoever has this address can read the runs and store reviews. Ctrl-C ends it.", flush=True)

    run_server(port, announce)
