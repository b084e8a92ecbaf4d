"""`chromatell backup` and `chromatell restore`."""

from pathlib import Path

import click

from chromatell_server.options import data_dir_option


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def backup(file: Path, data_dir: Path | None) -> None:
    """Copy the database to a new FILE. The server may go on running."""
    from chromatell_store.backup import back_up
    from chromatell_store.settings import load_settings

    click.echo(f"Saved {back_up(load_settings(data_dir=data_dir).database, file):,} rows.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
def restore(file: Path, data_dir: Path | None) -> None:
    """Fill an empty database from a FILE that `backup` made."""
    from chromatell_store import backup
    from chromatell_store.settings import load_settings

    click.echo(f"Restored {backup.restore(file, load_settings(data_dir=data_dir).database):,} rows.")
