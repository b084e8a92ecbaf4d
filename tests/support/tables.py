"""Tables of made-up rows, for the lab's arithmetic."""

import numpy as np

from chromatell_lab.table import Table


def table_of(generated, **columns):
    names = np.arange(len(generated)).astype(str)
    defaults = {
        "sha256": names,
        "generated": generated,
        "origin": names,
        "kind": "photos",
        "is_face": False,
        "form": "original",
        "short_side": 100,
        "compression": "JPEG",
        "treatment": "plain",
        "is_scorable": True,
        "is_degraded": False,
    }
    return Table(**{name: np.broadcast_to(value, len(names)) for name, value in (defaults | columns).items()})
