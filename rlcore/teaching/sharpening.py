"""Draw the labs' pictures again, sharp, once all of them are at rest.

Waiting for all of them keeps this work out of a drag, and from between the cells of Run All.
"""

import asyncio
from contextlib import suppress
from typing import Any

from rlcore.teaching.rendering import Result, sharp

REST = 0.4  # seconds without a new picture in any lab


class Sharpener:
    def __init__(self) -> None:
        self._blurred: dict[Any, Result] = {}  # by image widget, the latest last
        self._pictures = 0

    def forget(self, image: Any) -> None:
        self._blurred.pop(image, None)

    def after_a_rest(self, image: Any, result: Result) -> None:
        with suppress(RuntimeError):  # outside a kernel there is no loop, and no screen
            loop = asyncio.get_running_loop()
            self._blurred[image] = result
            self._pictures += 1
            loop.call_later(REST, self._sharpen_one, self._pictures)

    def _sharpen_one(self, pictures: int) -> None:
        waiting = list(self._blurred.items())
        if pictures != self._pictures or not waiting:
            return
        image, result = waiting[-1]
        try:
            jpeg = sharp(result).jpeg()
            if self._blurred.get(image) is result:  # a move may have come, on another thread
                image.value = jpeg
        finally:
            if self._blurred.get(image) is result:
                self.forget(image)
            asyncio.get_running_loop().call_later(0.01, self._sharpen_one, pictures)


sharpener = Sharpener()
