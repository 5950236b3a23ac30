"""Chromium without a window, driven over its DevTools pipe.

Browsers call their makers by themselves, so this one is only ever started on a host of a private LAN.
"""

import contextlib
import json
import os
import select
import shutil
import subprocess
import time

import pytest

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_S = 60
PHONE, SMALL_PHONE, SIDEWAYS, LAPTOP, TELEVISION = (
    (390, 720),
    (360, 560),
    (780, 340),
    (1366, 768),
    (1920, 1080),
)
KEY_CODES = {
    " ": 32,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
FLAGS = (
    "--headless",
    "--no-sandbox",  # The sandbox does not start as root, as in a container.
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-features=MediaRouter,DialMediaRouteProvider",
    "--no-proxy-server",
)
_OUT_OF_SIGHT = """(selector, drawnOnly) => [...document.querySelectorAll(selector)].filter((node) => {
  if (drawnOnly && !node.checkVisibility()) return false;
  const box = node.getBoundingClientRect();
  const fits = ({left, top, right, bottom}) =>
    box.left >= left - 1 && box.top >= top - 1 && box.right <= right + 1 && box.bottom <= bottom + 1;
  const clips = (it) => getComputedStyle(it).overflow != "visible";
  for (let around = node.parentElement; around; around = around.parentElement) {
    if (clips(around) && !fits(around.getBoundingClientRect())) return true;
  }
  const spills = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
  const inWindow = fits({left: 0, top: 0, right: innerWidth, bottom: innerHeight});
  return !box.width || !inWindow || (clips(node) && spills);
}).map((node) => `${node.id || node.getAttribute("class")}: ${node.textContent}`)"""


@contextlib.contextmanager
def chromium(host, profile):
    if PROGRAM is None:
        pytest.skip("needs Chromium on the PATH")
    with contextlib.closing(Browser(host.prefix, profile)) as browser:
        yield browser


class Browser:
    def __init__(self, prefix, profile):
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = [*prefix, "sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null', "sh", PROGRAM, *FLAGS]
        self._process = subprocess.Popen(
            [*command, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unread, self._count, self._session, self.events = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()
        self._process.wait(PATIENCE_S)
        self._process.stdout.close()

    def call(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._next()).get("id") != self._count:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, address, size=LAPTOP, *, scheme="light", motion="reduce", scripts=True):
        """`address` is a link or a path."""
        self._load("Page.navigate", url="about:blank")
        self.resize(size)
        media = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
        self.call("Emulation.setEmulatedMedia", features=[{"name": n, "value": v} for n, v in media.items()])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._load("Page.navigate", url=address if isinstance(address, str) else address.as_uri())

    def reload(self):
        self._load("Page.reload")

    def resize(self, size):
        touch = min(size) < 500
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": touch}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)

    def _load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self._next()

    def until(self, expression):
        deadline = time.monotonic() + PATIENCE_S
        while not self.value(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)

    def shows(self, selector, text):
        found = f"document.querySelector({json.dumps(selector)})"
        self.until(f"{found}?.checkVisibility() && {found}.innerText.includes({json.dumps(text)})")

    def out_of_sight(self, selector, *, drawn_only=False):
        """Those that the window or a box around them cuts off, or that cut off their own content."""
        return self.value(f"({_OUT_OF_SIGHT})({json.dumps(selector)}, {int(drawn_only)})")

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    @property
    def faults(self):
        """Exceptions, and all that the browser refused or complained of."""
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, what="innerText"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => it.{what})")

    def text(self, selector):
        return self.each(selector)[0]

    def press(self, *keys):
        for key in keys:
            typed = {"text": key} if len(key) == 1 else {}
            about = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", **about, **typed)
            self.call("Input.dispatchKeyEvent", type="keyUp", **about)

    def tap(self, selector, across=0.5):
        self.value(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        box = self.each(selector, "getBoundingClientRect().toJSON()")[0]
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def _next(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE_S)[0], "Chromium does not answer"
            chunk = os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has stopped"
            self._unread += chunk
        raw, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(raw)
        if "method" in message:
            self.events.append(message)
        return message
