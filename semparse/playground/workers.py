"""A worker: a request handler in its own process, which is restarted if a request times out or is withdrawn."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic

from semparse.authoring.processes import Allowance, Process, Tell
from semparse.errors import SemparseError
from semparse.playground.handler import RequestHandler
from semparse.playground.requests import Json, PageRequest

_POLL = 0.1  # seconds between checks of whether an answer is still wanted
_GRACE = 1.5  # seconds that unwanted work may go on for, since a new process must load everything again
_WITHDRAWN = "the question was withdrawn"


class Worker:
    def __init__(self, make_handler: Callable[[], RequestHandler], allowance: Allowance) -> None:
        self.process, self._turn = Process(partial(_dispatcher, make_handler), allowance), asyncio.Lock()
        self._wanted: object = None
        self.process.start()

    def close(self) -> None:
        self.process.close()

    async def answer(self, method: str, question: PageRequest, given_up: Callable[[], Awaitable[bool]]) -> Json:
        """Or else `{"stopped": why}`."""
        self._wanted = question.setting
        async with self._turn:
            if await given_up():
                return {"stopped": _WITHDRAWN}
            try:
                return await self._while_wanted(method, question, given_up)
            except SemparseError as error:
                self.process.start()  # if it has ended, so that the next question need not wait for that
                return {"stopped": str(error)}

    async def _while_wanted(self, method: str, question: PageRequest, given_up: Callable[[], Awaitable[bool]]) -> Json:
        stages = [monotonic()]  # when loading began, and then answering
        asking = asyncio.create_task(self.process.ask((method, question), lambda _: stages.append(monotonic())))
        try:
            while not (await asyncio.wait([asking], timeout=_POLL))[0]:
                # What is being loaded will serve the next question too, unless that is about other files.
                is_of_use = len(stages) == 1 and self._wanted == question.setting
                if monotonic() - stages[-1] > _GRACE and not is_of_use and await given_up():
                    raise SemparseError(_WITHDRAWN)
            return asking.result()
        finally:
            if asking.cancel():
                await asyncio.wait([asking])


def _dispatcher(make_handler: Callable[[], RequestHandler]) -> Callable[[tuple[str, PageRequest], Tell], Json]:
    handler = make_handler()

    def answer(asked: tuple[str, PageRequest], tell: Tell) -> Json:
        method, question = asked
        handler.loaded = partial(tell, None)
        found: Json = getattr(handler, method)(question)
        return found

    return answer
