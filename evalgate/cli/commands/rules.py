"""Commands for the people who write cases and rules."""

from evalgate.cli.app import Json, app, finish


@app.command()
def validate(json: Json = False) -> None:
    """Report every fault in the cases, sources and rulesets."""
    from evalgate.workflows.validate import validate

    finish(validate())


@app.command()
def schemas(json: Json = False) -> None:
    """Write JSON Schemas for editors to .schemas/."""
    from evalgate.workflows.schemas import write_schemas

    finish(write_schemas())
