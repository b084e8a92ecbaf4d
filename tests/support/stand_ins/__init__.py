import os
from pathlib import Path
from unittest.mock import patch


def with_stand_ins():
    """Python processes that are started within this get the resolver and decoder of `sitecustomize.py`."""
    return patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parent))
