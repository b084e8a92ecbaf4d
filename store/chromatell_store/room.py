"""Share something scarce in one process, such as threads or memory."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Room:
    """No owner gets over half of it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._held: Counter[str] = Counter()
        self._total = 0
        self._lock = threading.Lock()

    @contextmanager
    def share(self, owner: str) -> Iterator[Callable[[int], bool]]:
        """Give a function that takes an amount if there is room. All is given back when the block ends."""
        taken = 0

        def take(amount: int) -> bool:
            nonlocal taken
            with self._lock:
                if self._total + amount > self._size or self._held[owner] + amount > self._size // 2:
                    return False
                self._add(owner, amount)
            taken += amount
            return True

        try:
            yield take
        finally:
            with self._lock:
                self._add(owner, -taken)

    def _add(self, owner: str, amount: int) -> None:
        self._total += amount
        self._held[owner] += amount
        if not self._held[owner]:
            del self._held[owner]
