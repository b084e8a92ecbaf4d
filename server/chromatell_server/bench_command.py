"""`chromatell bench`, which loads each suite from `chromatell_lab` only when it runs."""

import json
from importlib import import_module

import click

from chromatell.errors import SetupError
from chromatell_server.options import json_option

SUITES = ("scoring", "command", "service", "extension", "dashboard")


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@json_option
def bench(suites: tuple[str, ...], as_json: bool) -> None:
    """Time the product against its targets, in every suite unless some are named."""
    for name in suites or SUITES:
        try:
            for row in import_module(f"chromatell_lab.bench.{name}").measure():
                click.echo(json.dumps({"suite": name, **row.as_record()}) if as_json else row)
        except ModuleNotFoundError as error:
            raise SetupError(f"The {name} suite needs {error.name}: install the `lab` extra.") from error
