"""The `chromatell` command. Each subcommand imports what it needs itself, so that `--help` is quick."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click
from platformdirs import user_cache_path

from chromatell.errors import SetupError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_IMAGES = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_model_option = click.option("--model", type=_FILE, help="A model to use in place of the shipped one.")
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")

_LAB_PARAMETERS = (
    click.argument("folders", nargs=-1, type=_IMAGES),
    click.option("--real", multiple=True, type=_IMAGES, help="A folder of human-made images."),
    click.option("--generated", multiple=True, type=_IMAGES, help="A folder of generated images."),
    click.option(
        "--sources", "tables", multiple=True, type=_FILE, help="A corpus's table. [default: its sources.tsv]"
    ),
    click.option("--cache", type=_FOLDER, default=user_cache_path("chromatell"), help="Where work is kept."),
)


def _lab_parameters(command: Callable[..., None]) -> Callable[..., None]:
    for add in reversed(_LAB_PARAMETERS):
        command = add(command)
    return command


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="chromatell")
def main() -> None:
    """Tell whether images were made by AI."""


@main.command()
@click.option("--host", help="The address to listen on. [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="The port; 0 picks a free one. [default: 8350]")
@click.option("--data-dir", type=_FOLDER, help="Where the database is kept.")
@click.option("--workers", type=click.IntRange(0), help="Worker processes. [default: one a core]")
def serve(**options: object) -> None:
    """Start Redis, the API, the dashboard and the workers."""
    from chromatell_server.serve import serve
    from chromatell_store.settings import load_settings

    serve(load_settings(**options))


@main.command()
def worker() -> None:
    """Run one more worker, on the Redis that CHROMATELL_REDIS_URL names."""
    from chromatell_worker.process import run

    run()


@main.command()
@click.argument("inputs", nargs=-1, required=True, metavar="PATH|URL...")
@_json_option
@_model_option
def check(inputs: tuple[str, ...], as_json: bool, model: Path | None) -> None:
    """Check files, folders and URLs, with no server. Exits 1 if any gave an error."""
    from chromatell_server.check_command import check_inputs
    from chromatell_store.settings import load_settings

    raise SystemExit(0 if check_inputs(inputs, load_settings(model=model), as_json) else 1)


@main.command()
@_lab_parameters
@click.option("--out", type=_NEW_FILE, default="model.npz", help="The model file. Its report goes beside it.")
@click.option("--per-source", type=click.IntRange(1), default=400, help="The most renditions of one source.")
@click.option(
    "--features",
    type=click.Choice(["all", "spectral"]),
    default="all",
    help="`spectral` needs no backbone, and is much faster and much weaker.",
)
def train(out: Path, per_source: int, features: str, cache: Path, **images: Any) -> None:
    """Train a model. Each of FOLDERS holds `real` and `generated` folders, or is a corpus."""
    from chromatell.features.extract import FeatureSettings
    from chromatell_lab.corpus import read_sources
    from chromatell_lab.train import train

    sources, page = read_sources("train", **images), out.with_name(f"{out.stem}-report.html")
    _make_room_for(page)
    model, report = train(sources, FeatureSettings(backbone=features == "all"), per_source, cache)
    out.write_bytes(model.to_bytes())
    report.write_page(page)
    click.echo(f"{report.as_markdown()}\n\nWrote {out} and {page}")


@main.command()
@_lab_parameters
@_model_option
@click.option("--report", "page", type=_NEW_FILE, default="evaluation.html", help="The report, with plots.")
@_json_option
def evaluate(model: Path | None, page: Path, as_json: bool, cache: Path, **images: Any) -> None:
    """Measure a model on images that it was not trained on. FOLDERS are as for `train`."""
    from chromatell_lab.corpus import read_sources
    from chromatell_lab.evaluate import evaluate
    from chromatell_store.settings import load_settings

    sources = read_sources("test", **images)
    _make_room_for(page)
    report = evaluate(sources, load_settings(model=model).model, cache)
    report.write_page(page)
    click.echo("\n".join(map(json.dumps, report.as_records())) if as_json else report.as_markdown())
    click.echo(f"Wrote {page}", err=True)


def _make_room_for(output: Path) -> None:
    """Fail before hours of work, and not after."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=output.parent).close()
    except OSError as error:
        raise SetupError(f"Cannot write to {output.parent}: {error.strerror}.") from error
