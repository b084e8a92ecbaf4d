"""The `chromatell` command. Each subcommand imports what it needs itself, so that `--help` is quick."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from platformdirs import user_cache_path

from chromatell.errors import SetupError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_corpus_argument = click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
_sources_option = click.option(
    "--sources", type=_FILE, help="The table of sources. [default: CORPUS/sources.tsv]"
)
_model_option = click.option("--model", type=_FILE, help="A model to use in place of the shipped one.")
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")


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
@_corpus_argument
@_sources_option
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="model.npz", help="The model file."
)
@click.option("--per-source", type=click.IntRange(1), default=300, help="The most images to use of a source.")
@click.option("--cache", type=_FOLDER, default=user_cache_path("chromatell"), help="Where features are kept.")
def train(corpus: Path, sources: Path | None, out: Path, per_source: int, cache: Path) -> None:
    """Train a model on CORPUS/original/train."""
    from chromatell_lab.train import summary, train

    out.parent.mkdir(parents=True, exist_ok=True)
    model = train(corpus, sources or corpus / "sources.tsv", per_source, cache)
    out.write_bytes(model.to_bytes())
    click.echo(f"{summary(model)}\nWrote {out}")


@main.command()
@_corpus_argument
@_sources_option
@_model_option
@_json_option
def evaluate(corpus: Path, sources: Path | None, model: Path | None, as_json: bool) -> None:
    """Print a model's figures on CORPUS/*/test."""
    from chromatell_lab.evaluate import as_markdown, evaluate
    from chromatell_store.settings import load_settings

    figures = evaluate(corpus, sources or corpus / "sources.tsv", load_settings(model=model).model)
    click.echo("\n".join(json.dumps(asdict(row)) for row in figures) if as_json else as_markdown(figures))
