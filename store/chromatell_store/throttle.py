"""How often a key or a person may do something. The counts are in Redis, so all processes share them."""

import math
import time
from dataclasses import dataclass

from limits.storage import RedisStorage
from redis import Redis


class OverLimitError(Exception):
    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Allowance:
    """So much of something in a window of time, which opens with the first use."""

    storage: RedisStorage
    name: str
    amount: int
    seconds: int
    message: str

    def take(self, wanted: int) -> int:
        """Give how much of it is granted."""
        over = self.storage.incr(self.name, self.seconds, wanted) - self.amount
        return max(0, min(wanted, wanted - over))

    def take_one(self) -> None:
        if not self.take(1):
            raise self.refusal()

    def refusal(self) -> OverLimitError:
        left = math.ceil(self.storage.get_expiry(self.name) - time.time())
        return OverLimitError(self.message, min(self.seconds, max(1, left)))

    def restore(self) -> None:
        self.storage.clear(self.name)


class Throttle:
    def __init__(self, redis: Redis) -> None:
        self._storage = RedisStorage("redis://", redis.connection_pool, key_prefix="chromatell:limit")

    def new_images(self, key_id: int, limit: int) -> Allowance:
        message = f"This key may ask for {limit:,} new images a minute."
        return Allowance(self._storage, f"images:{key_id}", limit, 60, message)

    def haste(self, key_id: int) -> Allowance:
        """`user` checks beyond what a person could ask for take turns with the feeds."""
        return Allowance(self._storage, f"haste:{key_id}", 120, 60, "")

    def reports(self, key_id: int) -> Allowance:
        return Allowance(self._storage, f"reports:{key_id}", 60, 60, "This key may send 60 reports a minute.")

    def guesses(self, address: str, account: str) -> Allowance:
        """By address too, so that a stranger's guesses do not lock the account's owner out."""
        return Allowance(self._storage, f"guesses:{address}:{account}", 8, 600, "Too many wrong passwords.")

    def sign_ins(self, address: str) -> Allowance:
        return Allowance(self._storage, f"sign-ins:{address}", 120, 60, "Too many attempts to sign in.")
