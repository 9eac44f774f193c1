"""A stock Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import time
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory

_MIDDLE_OF = """selector => {
    const node = document.querySelector(selector);
    node.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = node.getBoundingClientRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}"""
_ESCAPE = "\ue00c"


class Firefox:
    def __init__(self, program, running, seconds):
        """Start it. It ends when the ExitStack `running` does."""
        from websockets.sync.client import connect

        profile = running.enter_context(TemporaryDirectory())
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        process = running.enter_context(Popen(command, stdout=DEVNULL, stderr=DEVNULL))
        running.callback(process.terminate)
        told, deadline = Path(profile, "WebDriverBiDiServer.json"), time.monotonic() + seconds
        while not (told.exists() and told.read_text().rstrip().endswith("}")):
            assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        address = "ws://{ws_host}:{ws_port}/session".format_map(json.loads(told.read_text()))
        self._socket = running.enter_context(connect(address, proxy=None, max_size=None))
        self._seconds, self._logged = seconds, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(self._seconds)))["type"] == "event":
            self._logged.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    @contextmanager
    def tab(self, address, screen):
        """A tab with storage of its own. An error on its page fails the test."""
        user = self.send("browser.createUserContext")["userContext"]
        self._logged.clear()
        yield FirefoxTab(self, user, address, screen)
        self.send("browser.removeUserContext", userContext=user)
        assert self._logged == []


class FirefoxTab:
    """The part of `Tab` that tests for both browsers use."""

    def __init__(self, browser, user, address, screen):
        self._browser, self._opened_with = browser, (user, address, screen)
        # A window is in view, like a tab of Playwright's, whichever one was opened last.
        self._id = browser.send("browsingContext.create", type="window", userContext=user)[
            "context"
        ]
        size = dict(zip(("width", "height"), screen, strict=True))
        browser.send("browsingContext.setViewport", context=self._id, viewport=size)
        browser.send("browsingContext.navigate", context=self._id, url=address, wait="complete")

    def another(self):
        return FirefoxTab(self._browser, *self._opened_with)

    def run(self, script, argument=None):
        call = f"(async () => JSON.stringify(await ({script})({json.dumps(argument)}) ?? null))()"
        ran = self._browser.send(
            "script.evaluate", expression=call, target={"context": self._id}, awaitPromise=True
        )
        assert ran["type"] == "success", ran["exceptionDetails"]["text"]
        return json.loads(ran["result"]["value"])

    def click(self, selector, times=1):
        press = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        self._act(
            "pointer", [{"type": "pointerMove", **self.run(_MIDDLE_OF, selector)}, *press * times]
        )

    def keys(self, keys):
        keys = [_ESCAPE if key == "Escape" else key for key in keys]
        self._act(
            "key", [{"type": it, "value": key} for key in keys for it in ("keyDown", "keyUp")]
        )

    def _act(self, kind, actions):
        sources = [{"type": kind, "id": kind, "actions": actions}]
        self._browser.send("input.performActions", context=self._id, actions=sources)
        # Otherwise the next click would count on from these, as part of a double click.
        self._browser.send("input.releaseActions", context=self._id)
