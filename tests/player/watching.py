"""Using a player as a person would: by its controls, its words and its pixels."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor


class Watcher:
    """`frame` is a page that is a player, or a notebook's frame that holds one."""

    def __init__(self, frame):
        self.frame = frame
        self.view = frame.locator("#view")
        frame.wait_for_selector("#clock:not(:empty)")

    def settle(self):
        self.frame.evaluate("new Promise(requestAnimationFrame)")

    def text(self, selector):
        self.settle()
        return self.frame.text_content(selector)

    @property
    def tick(self):
        return int(self.text("#tick").removeprefix("tick "))

    def scrub(self, tick):
        self.frame.fill("#scrubber", str(tick))

    def press(self, *keys):
        for key in keys:
            self.frame.press("body", key)

    def select(self, unit):
        self.frame.locator("#roster button").nth(int(unit)).dispatch_event("click")

    def lines(self, selector):
        self.settle()
        return self.frame.locator(selector).all_text_contents()

    def facts(self):
        return dict(zip(self.lines("#facts dt"), self.lines("#facts dd"), strict=True))

    def pixels(self, canvas="#view"):
        self.settle()
        url = self.frame.eval_on_selector(canvas, "(canvas) => canvas.toDataURL()")
        png = base64.b64decode(url.partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

    def find(self, color, tolerance=0):
        return middle_of(self.pixels(), color, tolerance)

    def click(self, point):
        self.view.click(position={"x": point[0], "y": point[1]})
        self.frame.wait_for_function("document.hasFocus()")  # Keys go elsewhere until it has.


def places_of(pixels, color, tolerance=0):
    """The (x, y) of each pixel of a colour."""
    difference = np.abs(pixels.astype(int) - ImageColor.getrgb(color)).max(axis=2)
    return np.argwhere(difference <= tolerance)[:, ::-1]


def middle_of(pixels, color, tolerance=0):
    places = places_of(pixels, color, tolerance)
    assert len(places), f"nothing is drawn in {color}"
    return np.median(places, axis=0)
