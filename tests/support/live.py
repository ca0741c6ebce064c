"""A real server process, and a real browser to visit it."""

import time

import httpx2

from tests.support.commands import STUDYHALL
from tests.support.ports import free_port
from tests.support.processes import Process

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


class LiveServer(Process):
    """`studyhall serve`, with the test's environment as it is at each start."""

    def __init__(self, log, *arguments, program=(STUDYHALL,)):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(log, [*program, *(arguments or ["serve"]), "--port", str(self.port)])

    def start(self):
        super().start()
        wait_until(self._answers, 300)
        return self

    def restart(self):
        self.kill()
        self.start()

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return httpx2.get(f"{self.url}/healthz", trust_env=False).is_success
        except httpx2.TransportError:
            return False


class Browser:
    def __init__(self, playwright, program):
        self._chromium = playwright.chromium.launch(executable_path=program, args=_QUIET)
        self.faults = []
        """Script errors, and whatever the content security policy blocked."""

    def open(self, url, *, login=None, language="en", phone=False, dark=False):
        """A page that accepts every `confirm`. `login` is the secret of a login cookie."""
        context = self._chromium.new_context(
            base_url=url,
            locale="zh-CN" if language == "zh" else "en-GB",
            viewport={"width": 390, "height": 800} if phone else {"width": 1320, "height": 860},
            color_scheme="dark" if dark else "light",
        )
        context.set_default_timeout(60_000)
        if login:
            context.add_cookies([{"name": "studyhall_login", "value": login, "url": url}])
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        return page

    def close(self):
        self._chromium.close()
