"""Drives headless Chromium through its DevTools pipe, with the standard library alone.

with Browser() as browser:
    browser.open(path)
    browser.click(*browser.centre("summary"))
    assert browser.evaluate("document.title") and not browser.errors
"""

import base64
import fcntl
import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

TIMEOUT_S = 120
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium() -> str:
    for name in (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"):
        if name and (path := shutil.which(name)):
            return path
    raise RuntimeError("found no Chromium: install it, or set CHROMIUM to its path")


class Browser:
    """One tab. `errors` collects console errors and exceptions, and `requests` every URL loaded."""

    def __init__(self, width: int = 1280, height: int = 900) -> None:
        self.errors: list[str] = []
        self.requests: list[str] = []
        self._unread = b""
        self._calls = 0
        self._loaded = False
        self._session: str | None = None
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._start()
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self._session = attached["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(width, height)

    def _start(self) -> None:
        their_input, self._commands = os.pipe()
        self._replies, their_output = os.pipe()
        # Chromium reads descriptor 3 and writes 4. Moving ours above them avoids a clash.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
        command = [find_chromium(), *FLAGS, f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root without it.
        self._process = subprocess.Popen(
            ["bash", "-c", f'exec "$@" 3<&{ends[0]} 4>&{ends[1]}', "chromium", *command],
            pass_fds=ends,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        for end in (their_input, their_output, *ends):
            os.close(end)

    def __enter__(self) -> "Browser":  # noqa: PYI034 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        os.killpg(self._process.pid, signal.SIGTERM)
        self._process.wait()
        os.close(self._commands)
        os.close(self._replies)
        self._profile.cleanup()

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self._replies], [], [], TIMEOUT_S)
            if not ready or not (chunk := os.read(self._replies, 1 << 20)):
                raise RuntimeError("Chromium stopped answering")
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        self._note(message.get("method"), message.get("params", {}))
        return message

    def _note(self, event: str | None, facts: dict[str, Any]) -> None:
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(facts["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.errors.append(json.dumps(facts["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and facts["type"] == "error":
            self.errors.append(json.dumps(facts["args"]))
        elif event == "Log.entryAdded" and facts["entry"]["level"] == "error":
            self.errors.append(facts["entry"]["text"])

    def call(self, method: str, **params: object) -> Any:
        """Sends one command of the DevTools protocol and returns its result."""
        self._calls += 1
        command = {"id": self._calls, "method": method, "params": params}
        if self._session:
            command["sessionId"] = self._session
        with open(self._commands, "wb", closefd=False) as pipe:
            pipe.write(json.dumps(command).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def open(self, path: Path) -> None:
        """Loads a file, and forgets the errors and requests of the page before."""
        self.evaluate("0")
        self.errors, self.requests, self._loaded = [], [], False
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self._loaded:
            self._receive()

    def reload(self) -> None:
        self._loaded = False
        self.call("Page.reload")
        while not self._loaded:
            self._receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def text(self, selector: str) -> str:
        """The text of all matching elements, one to a line."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return str(self.evaluate(f"{found}.map(each => each.textContent).join('\\n')"))

    def centre(self, selector: str) -> tuple[float, float]:
        """Scrolls the first matching element into view, and returns its middle."""
        x, y = self.evaluate(
            f"""(element => {{
                element.scrollIntoView({{block: "nearest"}});
                const box = element.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }})(document.querySelector({json.dumps(selector)}))"""
        )
        return x, y

    def hover(self, x: float, y: float) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def drag(self, x: float, y: float, to_x: float, to_y: float, shift: bool = False) -> None:
        self.hover(x, y)
        left = {"button": "left", "modifiers": 8 * shift}
        self.call("Input.dispatchMouseEvent", type="mousePressed", x=x, y=y, clickCount=1, **left)
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=to_x, y=to_y, **left)
        self.call(
            "Input.dispatchMouseEvent", type="mouseReleased", x=to_x, y=to_y, clickCount=1, **left
        )

    def wheel(self, x: float, y: float, across: float, down: float, control: bool = False) -> None:
        turn = {"deltaX": across, "deltaY": down, "modifiers": 2 * control}
        self.call("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, **turn)
        self.settle()

    def touch(self, *steps: list[tuple[float, float]]) -> None:
        """Each step has a place for each finger."""
        phases = ["touchStart"] + ["touchMove"] * (len(steps) - 1) + ["touchEnd"]
        for phase, places in zip(phases, [*steps, []]):
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
            self.call("Input.dispatchTouchEvent", type=phase, touchPoints=points)
        self.settle()

    def settle(self) -> None:
        """Waits until what input or a new size has caused is drawn."""
        for _ in range(3):
            self.evaluate("new Promise(requestAnimationFrame)")

    def click(self, x: float, y: float) -> None:
        self.drag(x, y, x, y)

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)

    def press(self, key: str, control: bool = False) -> None:
        for phase in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=phase, key=key, modifiers=2 * control)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


class BrowserTest(unittest.TestCase):
    """Tests that share a browser and a scratch folder. A script's error fails the test."""

    browser: Browser
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors, [])
