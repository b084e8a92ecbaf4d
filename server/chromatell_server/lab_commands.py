"""The subcommands that train and measure models. Each loads `chromatell_lab` only when it runs."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click
from platformdirs import user_cache_path

from chromatell.errors import SetupError
from chromatell_server.options import FILE, FOLDER, json_option, model_option

lab = click.Group()

_IMAGES = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_tables_option = click.option(
    "--sources", "tables", multiple=True, type=FILE, help="A corpus's table. [default: its sources.tsv]"
)
_cache_option = click.option(
    "--cache", type=FOLDER, default=user_cache_path("chromatell"), help="Where work is kept."
)
_LAB_PARAMETERS = (
    click.argument("folders", nargs=-1, type=_IMAGES),
    click.option("--real", multiple=True, type=_IMAGES, help="A folder of human-made images."),
    click.option("--generated", multiple=True, type=_IMAGES, help="A folder of generated images."),
    _tables_option,
    _cache_option,
)


def _lab_parameters(command: Callable[..., None]) -> Callable[..., None]:
    for add in reversed(_LAB_PARAMETERS):
        command = add(command)
    return command


@lab.command()
@_lab_parameters
@click.option("--out", type=_NEW_FILE, default="model.npz", help="The model file. Its report goes beside it.")
@click.option("--per-source", type=click.IntRange(1), default=400, help="The most renditions of one source.")
@click.option(
    "--features",
    type=click.Choice(["all", "spectral", "paper"]),
    default="all",
    help="`spectral` needs no backbone, and is much faster and much weaker. `paper` is the paper's three.",
)
def train(out: Path, per_source: int, features: str, cache: Path, **images: Any) -> None:
    """Train a model. Each of FOLDERS holds `real` and `generated` folders, or is a corpus."""
    from chromatell.features.extract import FEATURE_SETS
    from chromatell_lab.corpus import read_sources
    from chromatell_lab.train import train

    sources, page = read_sources("train", **images), out.with_name(f"{out.stem}-report.html")
    _make_room_for(page)
    model, report = train(sources, FEATURE_SETS[features], per_source, cache)
    out.write_bytes(model.to_bytes())
    report.write_page(page)
    click.echo(f"{report.as_markdown()}\n\nWrote {out} and {page}")


@lab.command()
@_lab_parameters
@model_option
@click.option("--report", "page", type=_NEW_FILE, default="evaluation.html", help="The report, with plots.")
@json_option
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


@lab.command()
@click.argument("corpus", type=_IMAGES)
@_tables_option
@_cache_option
@model_option
@click.option("--out", type=_NEW_FILE, default="paper.md", help="The page. Its figures go beside it.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Decides the splits and the fits.")
@click.option("--limit", type=click.IntRange(1), help="The most images of one source. [default: all]")
@click.option("--wavelet", "wavelets", multiple=True, default=["haar", "db4", "bior2.2"], help="One to try.")
@click.option("--no-rivals", is_flag=True, help="Leave out AutoGAN and FakeSpotter, which need PyTorch.")
def paper(model: Path | None, out: Path, cache: Path, **options: Any) -> None:
    """Repeat the studies of the paper behind FID on a corpus's originals, with controls."""
    from chromatell_lab.paper.page import write_page
    from chromatell_lab.paper.run import run_studies
    from chromatell_store.settings import load_settings

    for file in (out, cache / out.name):
        _make_room_for(file)
    summary = write_page(run_studies(model=load_settings(model=model).model, cache=cache, **options), out)
    click.echo(f"{summary}\n\nWrote {out} and its figures")


def _make_room_for(output: Path) -> None:
    """Fail before hours of work, and not after."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=output.parent).close()
    except OSError as error:
        raise SetupError(f"Cannot write to {output.parent}: {error.strerror}.") from error
