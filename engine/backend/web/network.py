"""A page's `Network`, over the browser's WebSockets in `page/sockets.js`."""

import json
from base64 import b64decode, b64encode
from typing import Any, NoReturn

from engine.core.errors import HesperError
from engine.runtime.net import links
from engine.runtime.net.links import Closed
from engine.runtime.recorder import Recorder


class PageLink:
    """A `Link`. Messages cross to and from JavaScript as text, so that no proxy needs freeing."""

    def __init__(self, socket: Any, url: str) -> None:
        self._socket, self._url = socket, url

    @property
    def closed(self) -> Closed | None:
        if not (ending := self._socket.ending):
            return None
        code, reason = json.loads(ending)
        if code == links.FINAL:
            return Closed(links.one_line(reason), final=True)
        if reason == "SecurityError":
            return Closed("A page on https can only use a wss:// link. Use a relay.", final=True)
        if reason == "unopened":
            return Closed(f"{self._url.split('/')[2]} can't be reached. Check the link.")
        return Closed("The connection was lost.")

    def send(self, data: bytes) -> None:
        self._socket.send(b64encode(data).decode())

    def receive(self) -> list[bytes]:
        return [b64decode(text) for text in json.loads(self._socket.take())]

    def close(self) -> None:
        self._socket.close()


class PageNetwork:
    """Connects through the page. A page can't listen, so it hosts on a relay."""

    can_listen = False

    def __init__(self, page: Any) -> None:
        self._page = page

    def connect(self, url: str) -> PageLink:
        return PageLink(self._page.connect(url, links.LARGEST_MESSAGE), url)

    def listen(self, address: str) -> NoReturn:
        raise HesperError("A page can't listen.")

    def keep_replay(self, recorder: Recorder) -> str:
        return str(self._page.linkTo(recorder.to_bytes()))
