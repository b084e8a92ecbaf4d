"""ImageNet's ResNets, from their model hub."""

from transformers import ResNetModel
from transformers.utils import logging

from chromatell.errors import SetupError

SIDE = 128  # The originals read 224 px, at three times the cost.
_REVISIONS = {
    18: "65a5785d9156231087c481e0c7dd33a5ff6f7e3e",
    50: "34c2154c194f829b11125337b98c8f5f9965ff19",
}


def pretrained(depth: int) -> ResNetModel:
    name = f"microsoft/resnet-{depth}"
    logging.set_verbosity_error()  # It would warn that ImageNet's classifier goes unused.
    logging.disable_progress_bar()
    try:
        network: ResNetModel = ResNetModel.from_pretrained(name, revision=_REVISIONS[depth])
    except OSError as error:
        raise SetupError(f"{name} cannot be downloaded. --no-rivals runs without it.") from error
    return network
