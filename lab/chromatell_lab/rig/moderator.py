"""A client of the dashboard."""

import re
from typing import Any

import requests


class Moderator(requests.Session):
    """Someone who uses the dashboard's forms, as a browser without scripts does."""

    def __init__(self, url: str, name: str, password: str) -> None:
        super().__init__()
        self.url = url
        self._token = _field(self.page("/admin/sign-in").text, "csrf_token")
        self.signed_in = self.submit("/admin/sign-in", username=name, password=password)

    def page(self, path: str, **query: Any) -> requests.Response:
        return self.get(self.url + path, params=query)

    def submit(self, path: str, files: Any = None, **fields: object) -> requests.Response:
        return self.post(self.url + path, {"csrf_token": self._token, **fields}, files=files)

    def look_at(self, sha256: str) -> str:
        """Give the image with its present revision, as a decision names it."""
        page = self.page(f"/admin/images/{sha256}")
        page.raise_for_status()
        return _field(page.text, "image")

    def decide(self, action: str, *seen: str, note: str = "") -> Any:
        fields = {"csrf_token": self._token, "action": action, "image": seen, "note": note}
        response = self.post(f"{self.url}/admin/decisions", fields, headers={"Accept": "application/json"})
        response.raise_for_status()
        return response.json()["images"]


def _field(page: str, name: str) -> str:
    return str(re.findall(rf'name="{name}" value="([^"]+)"', page)[0])
