"""The backbone's weights, from its model hub or from a folder. The detector's only use of the network."""

import hashlib
import json
import os
from pathlib import Path

import numpy as np
import requests
from tqdm import tqdm

from chromatell.errors import SetupError
from chromatell.features.fid import Floats

NAME = "google/siglip2-base-patch16-224"
FOLDER_VARIABLE = "CHROMATELL_BACKBONE_DIR"
_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
_FILE = "model.safetensors"
# Three quarters of the file is a text encoder, so only its table of contents and the image encoder are read.
_CONTENTS = range(49_024)
_ENCODER = range(1_129_264_008, 1_472_446_344)
_SHA256 = "b552caebd8159b593c5ef1f0652b4fde1f667e47bf4fadfc2296dda05b5f60fc"  # of the two, joined
_ADVICE = f"Put {_FILE} from https://huggingface.co/{NAME} in a folder, and set {FOLDER_VARIABLE} to it."


def read_weights(partial_download: Path) -> dict[str, Floats]:
    """Give the image encoder's tensors by name. An interrupted download resumes from `partial_download`."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        origin = str(Path(folder, _FILE).expanduser())
        data = _read_parts(Path(origin))
    else:
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        origin = f"{hub.rstrip('/')}/{NAME}/resolve/{_REVISION}/{_FILE}"
        _download_parts(origin, partial_download)
        data = partial_download.read_bytes()
        partial_download.unlink()
    if hashlib.sha256(data).hexdigest() != _SHA256:
        raise SetupError(f"The backbone at {origin} fails its checksum. {_ADVICE}")
    return _tensors(data)


def _read_parts(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return b"".join(os.pread(file.fileno(), len(part), part.start) for part in (_CONTENTS, _ENCODER))
    except OSError as error:
        raise SetupError(f"The backbone at {path} cannot be read: {error.strerror}. {_ADVICE}") from error


def _download_parts(url: str, target: Path) -> None:
    total = len(_CONTENTS) + len(_ENCODER)
    try:
        with (
            target.open("ab") as file,
            tqdm(None, f"Downloading {NAME}", total, initial=file.tell(), unit="B", unit_scale=True) as bar,
        ):
            for missing in (_CONTENTS[file.tell() :], _ENCODER[max(0, file.tell() - len(_CONTENTS)) :]):
                if not missing:
                    continue
                headers = {"Range": f"bytes={missing.start}-{missing[-1]}"}
                with requests.get(url, headers=headers, stream=True, timeout=60) as response:
                    if response.status_code != requests.codes.partial_content:
                        raise requests.HTTPError(f"it answered with status {response.status_code}")
                    for chunk in response.iter_content(1 << 20):
                        bar.update(file.write(chunk))
    except requests.RequestException as error:
        cause = error if isinstance(error, requests.HTTPError) else "the connection failed"
        raise SetupError(f"The backbone cannot be downloaded from {url}: {cause}. {_ADVICE}") from error


def _tensors(data: bytes) -> dict[str, Floats]:
    """A safetensors file is a length, a JSON table of contents, and the tensors at offsets from its end."""
    tensors = {}
    for name, entry in json.loads(data[8 : len(_CONTENTS)]).items():
        if name.startswith(("vision_model.embeddings.", "vision_model.encoder.")):
            start, end = (offset + 2 * len(_CONTENTS) - _ENCODER.start for offset in entry["data_offsets"])
            tensor = np.frombuffer(memoryview(data)[start:end], "<f4").reshape(entry["shape"])
            tensors[name.removeprefix("vision_model.")] = tensor
    return tensors
