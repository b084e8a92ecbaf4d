"""Parameters that several subcommands share."""

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
model_option = click.option("--model", type=FILE, help="A model to use in place of the shipped one.")
data_dir_option = click.option("--data-dir", type=FOLDER, help="Where the database is kept.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")
