"""The lab that a room's last screen links to, in a process of its own so that no vote waits."""

import contextlib
import os
import re
import subprocess
import sys
import threading

from elicit_weigh.runs.server import serve


class Lab:
    """It starts when first asked for, on loopback, and ends with the room."""

    def __init__(self) -> None:
        self._lock, self._address = threading.Lock(), ""
        self._process: subprocess.Popen[str] | None = None

    def address(self) -> str:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                command = [sys.executable, "-P", "-m", __name__]
                pipe = subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
                assert self._process.stdout
                printed = re.search(r"http://\S+", self._process.stdout.readline())
                if printed is None:
                    raise OSError("the lab did not start; the terminal says why")
                self._address = printed[0]
            return self._address


def _end_with_the_room() -> None:
    os.read(0, 1)  # the pipe closes even if the room is killed
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_room, daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        serve("127.0.0.1", 0, open_browser=False)
