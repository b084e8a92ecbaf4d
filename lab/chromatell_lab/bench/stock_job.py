"""The plainest RQ job. It is alone here, since each fork pays for this module's imports."""

import requests

import chromatell


def check(url: str) -> chromatell.Report:
    return chromatell.check(requests.get(url).content)
