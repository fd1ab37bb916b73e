"""The resident process: python -m jevkit.cli.resident.server NAME IDLE_SECONDS [MODULE…]"""

import fcntl
import gc
import marshal
import os
import signal
import socket
import sys
import sysconfig
from collections.abc import Callable
from importlib import import_module
from typing import NoReturn

import jevkit
from jevkit.cli.resident.client import peer_of, surroundings

_REQUEST_SECONDS = 5


def serve(name: str, idle_seconds: str, *modules: str) -> None:
    listener = socket.socket(socket.AF_UNIX)
    # Of those that start at once, all but one fail here. Until it listens, commands run on their own.
    listener.bind("\0" + name)
    is_current = _watch_code()
    import_module("jevkit.cli.resident.preload").preload(modules)
    # Otherwise each worker's first collection would copy every page.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener.listen(socket.SOMAXCONN)
    listener.settimeout(float(idle_seconds))
    resident = os.getpid()
    # A worker is forked before it is needed. It says when it is taken; if it ends without a word, so do we.
    while True:
        hear, tell = os.pipe()
        if not os.fork():
            try:
                _work(resident, listener, is_current, tell)
            finally:
                os._exit(0)
        os.close(tell)
        if not os.read(hear, 1):
            return
        os.close(hear)


def _watch_code() -> Callable[[], bool]:
    """A test of whether the installation is still as it is now."""
    paths = [sys.executable, sysconfig.get_path("purelib")]
    for folder, folders, names in os.walk(jevkit.__path__[0]):
        folders[:] = [name for name in folders if name != "__pycache__"]
        paths += [f"{folder}/{name}" for name in names]

    def stamps() -> list[int]:
        return [os.stat(path).st_ctime_ns for path in paths]

    then = stamps()
    return lambda: stamps() == then


def _work(resident: int, listener: socket.socket, is_current: Callable[[], bool], tell: int) -> None:
    own = surroundings(os.getpid())
    connection, _ = listener.accept()
    listener.close()
    if not is_current():
        return
    os.write(tell, b"\0")
    if surroundings(peer_of(connection)) == own:
        _run(resident, connection)


def _run(resident: int, connection: socket.socket) -> NoReturn:
    from jevkit.cli import runner, start

    connection.settimeout(_REQUEST_SECONDS)
    _, (*streams, folder, lifeline), _, _ = socket.recv_fds(connection, 1, 5)
    orders = sys.argv[2:]
    command, sys.argv, environment = marshal.load(connection.makefile("rb"))
    os.fchdir(folder)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for received in (*streams, folder):
        os.close(received)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    os.environ.clear()
    os.environb.update(environment)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # When the caller is killed the pipe closes, and the kernel ends this process with SIGIO. The connection would not
    # do: the signal for the request's arrival can come after the request has been read.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    connection.sendall(os.getpid().to_bytes(4))

    def report(status: int) -> None:
        signal.signal(signal.SIGIO, signal.SIG_IGN)
        # Whoever reads the output must see its end no later than the caller's.
        os.closerange(0, 3)
        connection.sendall(bytes([status]))
        if start.orders() != orders and os.getppid() == resident:
            os.kill(resident, signal.SIGTERM)

    runner.exit_hooks.append(report)
    start.run_here(command)


if __name__ == "__main__":
    serve(*sys.argv[1:])
