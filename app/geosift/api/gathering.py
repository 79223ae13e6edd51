"""Locating single tweets: those that arrive while one batch is worked on become the next batch."""

import asyncio
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from geosift.geolocation.locating import Record, locate
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.regions import Regions
from geosift.tweets.record import Tweet

# A batch has a fixed cost of some milliseconds, which fuller batches share more widely.
_LINGER_SECONDS, _ENOUGH = 0.002, 64
# Beside a large request, we need the interpreter's lock hundreds of times and wait this for each.
_TURN_SECONDS = 0.0001


@dataclass(frozen=True)
class _Waiting:
    tweet: Tweet
    options: LocateOptions
    answer: asyncio.Future[Record]


class Gatherer:
    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._thread = ThreadPoolExecutor(1, "singles")  # which no large request can occupy
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def locate(self, tweet: Tweet, options: LocateOptions) -> Record:
        self._waiting.append(own := _Waiting(tweet, options, asyncio.Future()))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await own.answer

    async def _work(self) -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_TURN_SECONDS)
        try:
            await self._work_off()
        finally:
            sys.setswitchinterval(usual)

    async def _work_off(self) -> None:
        while self._waiting:
            seen = len(self._waiting) if len(self._waiting) == 1 else 0
            while seen < len(self._waiting) < _ENOUGH:  # in a crowd, more are on their way
                seen = len(self._waiting)
                await asyncio.sleep(_LINGER_SECONDS)
            alike: dict[tuple[object, ...], list[_Waiting]] = defaultdict(list)
            for each in self._waiting:
                options = tuple(getattr(each.options, name) for name in LocateOptions.model_fields)
                alike[options].append(each)
            self._waiting = []
            for batch in alike.values():
                await self._answer(batch)

    async def _answer(self, batch: list[_Waiting]) -> None:
        options, tweets = batch[0].options, [each.tweet for each in batch]
        try:
            locations = await asyncio.wrap_future(
                self._thread.submit(
                    lambda: locate(self._regions.open(options.region), tweets, options)
                )
            )
        except Exception as error:
            for each in batch:
                if not each.answer.done():
                    each.answer.set_exception(error)
        else:
            for each, location in zip(batch, locations, strict=True):
                if not each.answer.done():
                    each.answer.set_result(location)
