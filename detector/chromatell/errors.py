"""The failures that a caller can act on."""

from chromatell.report import Failure


class CheckError(Exception):
    """A check gave no verdict. `code` is for programs and `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def as_failure(self) -> Failure:
        return Failure(code=self.code, message=self.message)


class SetupError(Exception):
    """A setting, model file or corpus cannot be used. The message says what to change."""
