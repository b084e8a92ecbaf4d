"""Run the image encoder. Its graph is built from the weights on first use, and kept."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from PIL import Image
from platformdirs import user_cache_path

from chromatell.errors import SetupError
from chromatell.features.fid import Floats

_GRAPH_VERSION = 1  # Raise this when `graph.py` changes: kept graphs are known by name alone.
PROVIDER_VARIABLE = "CHROMATELL_ONNX_PROVIDER"
_loading = threading.Lock()


def layer_tokens(square: Image.Image) -> Floats:
    """Describe each 16 px patch of a square RGB image, shaped (layers, patches, width)."""
    pixels = np.asarray(square, np.float32) / 127.5 - 1
    tokens: Floats = load_encoder(square.width).run(None, {"pixels": pixels})[0]
    return tokens


def load_encoder(side: int) -> Any:
    with _loading:
        return _session(side)


def prepare_graph(side: int) -> Path:
    """Give the graph's file. Of several processes that lack it, one downloads and the others wait."""
    folder = user_cache_path("chromatell")
    quantised = not os.environ.get(PROVIDER_VARIABLE)  # Only the CPU's provider has the 8-bit operators.
    path = folder / f"backbone-{_GRAPH_VERSION}-{side}{'' if quantised else '-fp32'}.onnx"
    if path.exists():
        return path
    from chromatell.backbone.graph import encoder_graph  # Only a first run pays for these imports.
    from chromatell.backbone.weights import read_weights

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "backbone.lock"):
            if not path.exists():
                unfinished = path.with_suffix(".part")
                unfinished.write_bytes(encoder_graph(read_weights(folder / "weights.part"), side, quantised))
                unfinished.replace(path)
    except OSError as error:
        raise SetupError(
            f"The backbone cannot be kept in {folder}: {error.strerror}. XDG_CACHE_HOME picks another folder."
        ) from error
    return path


@cache
def _session(side: int) -> Any:
    # Unless this is set before its import, the runtime reports to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    provider = os.environ.get(PROVIDER_VARIABLE) or "CPUExecutionProvider"
    if provider not in (offered := onnxruntime.get_available_providers()):
        raise SetupError(f"{PROVIDER_VARIABLE}: this ONNX Runtime offers only {', '.join(offered)}.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers fill the cores with one image each.
    path = prepare_graph(side)
    try:
        session = onnxruntime.InferenceSession(path, options, [provider])
    except Exception as error:  # The runtime's exceptions share no other base.
        raise SetupError(
            f"The backbone at {path} cannot be loaded. Delete it to have it made again."
        ) from error
    if provider not in session.get_providers():  # The runtime falls back to the CPU by itself.
        raise SetupError(f"{PROVIDER_VARIABLE}: {provider} did not start. Check its driver and libraries.")
    return session
