"""The `chromatell` command. Each subcommand imports what it needs itself, so that `--help` is quick."""

from pathlib import Path
from typing import Any

import click

from chromatell.errors import SetupError
from chromatell_server.backup_commands import backup, restore
from chromatell_server.bench_command import bench
from chromatell_server.lab_commands import lab
from chromatell_server.options import data_dir_option, json_option, model_option


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[*lab.commands.values(), backup, bench, restore],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="chromatell")
def main() -> None:
    """Tell whether images were made by AI."""


@main.command()
@click.option("--host", help="The address to listen on. [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="The port; 0 picks a free one. [default: 8350]")
@data_dir_option
@click.option("--workers", type=click.IntRange(0), help="Scoring processes. [default: one a core]")
def serve(**options: object) -> None:
    """Start Redis, the API, the dashboard and the workers."""
    from chromatell_server.serve import serve
    from chromatell_store.settings import load_settings

    serve(load_settings(**options))


@main.command()
@click.option("--probe", is_flag=True, help="Run none, and exit 1 unless one runs on this machine.")
def worker(probe: bool) -> None:
    """Run one more worker, on the Redis that CHROMATELL_REDIS_URL names."""
    from chromatell_worker.process import require_running, run

    if probe:
        require_running()
    else:
        run()


@main.command()
@click.argument("name", default="admin")
@data_dir_option
def reset_password(name: str, data_dir: Path | None) -> None:
    """Give the dashboard account NAME (by default `admin`) a new password, and print it."""
    from chromatell_server.reset_password import reset_password
    from chromatell_store.settings import load_settings

    click.echo(f"Password: {reset_password(load_settings(data_dir=data_dir), name.strip().lower())}")


@main.command()
@click.argument("inputs", nargs=-1, required=True, metavar="PATH|URL...")
@json_option
@model_option
def check(inputs: tuple[str, ...], as_json: bool, model: Path | None) -> None:
    """Check files, folders and URLs, with no server. Exits 1 if any gave an error."""
    from chromatell_server.check_command import check_inputs
    from chromatell_store.settings import load_settings

    raise SystemExit(0 if check_inputs(inputs, load_settings(model=model), as_json) else 1)
