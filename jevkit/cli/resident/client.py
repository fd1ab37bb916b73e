"""The side that users start. Every import here is paid for by every command."""

# `signal` and `socket` would bring in enum, which costs more than all the rest.
import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import sys
from binascii import crc32

FAILED, INTERRUPTED = 2, 130
# The variables that Python or a library reads once, at start-up. The others are set for each command.
_START_UP_VARIABLES = ("PYTHON", "LD_", "LANG", "LC_", "TZ", "JEVKIT_RESIDENT_", "ORT_", "OMP_", "CUDA_")
_RIGHTS = (b"Umask", b"Uid", b"Gid", b"Groups", b"Cap", b"NoNewPrivs", b"Seccomp", b"Cpus_allowed:")
_NAMESPACES = ("mnt", "net", "pid", "user", "ipc")
_OWN_FILES = ("/dev/fd/", "/proc/self/", "/dev/tty")


def surroundings(pid: int) -> bytes:
    """What a process may do and see. Both sides compare the other's with their own, so neither gains any rights."""
    folder = f"/proc/{pid}"
    rights = [line for line in _read(f"{folder}/status").split(b"\n") if line.startswith(_RIGHTS)]
    places = [os.readlink(f"{folder}/ns/{name}") for name in _NAMESPACES]
    bounds = [_read(f"{folder}/{name}") for name in ("limits", "cgroup", "attr/current")]
    return repr((rights, places, bounds, os.stat(f"{folder}/root")[1:3], os.getpriority(os.PRIO_PROCESS, pid))).encode()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        # A kernel without that feature.
        return b""


def peer_of(connection: _socket.socket) -> int:
    return int.from_bytes(connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)[:4], sys.byteorder)


def start_up_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in sorted(os.environ) if name.startswith(_START_UP_VARIABLES)}


def address() -> str | None:
    """The name of the abstract socket that serves this installation in these surroundings, if one may."""
    if sys.platform != "linux" or None in (sys.stdin, sys.stdout, sys.stderr):
        return None
    try:
        own = surroundings(os.getpid())
    except OSError:
        return None
    # A sandbox sets this flag, and what else it forbids does not show.
    if b"NoNewPrivs:\\t0" not in own:
        return None
    return f"jevkit-{crc32(own):x}-{crc32(ascii((sys.prefix, __file__, start_up_variables())).encode()):x}"


def hand_over(name: str, command: str) -> None:
    """Let the resident process run the command, and exit as it says. Returns if it has not begun."""
    # Only the three standard streams are passed on, so `<(…)` would name a file that is not there.
    names = (*sys.argv, os.environ.get("JEVKIT_CONFIG", ""))
    if any(prefix in named for named in names for prefix in _OWN_FILES):
        return
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect("\0" + name)
        if worker := surroundings(peer_of(connection)) == surroundings(os.getpid()) and _request(connection, command):
            _wait(connection, worker)
    except OSError:
        pass
    connection.close()


def _request(connection: _socket.socket, command: str) -> int:
    """The worker's process id, or 0 if the resident process is on its way out."""
    folder = os.open(".", os.O_PATH)
    # The end for writing stays open, and unused, for as long as this process lives.
    lifeline, _ = os.pipe()
    descriptors = b"".join(number.to_bytes(4, sys.byteorder) for number in (0, 1, 2, folder, lifeline))
    connection.sendmsg([b"\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])
    os.close(folder)
    os.close(lifeline)
    connection.sendall(marshal.dumps((command, sys.argv, dict(os.environb))))
    return int.from_bytes(connection.recv(4, _socket.MSG_WAITALL))


def _wait(connection: _socket.socket, worker: int) -> None:
    # The worker may finish before an interrupt reaches it, as when Ctrl-C ends its input first.
    least_status = 0

    def relay(number: int, _frame: object) -> None:
        nonlocal least_status
        least_status = INTERRUPTED
        os.kill(worker, number)

    # Any other signal that ends this process closes the connection, which ends the worker.
    if _signal.getsignal(_signal.SIGINT) != _signal.SIG_IGN:
        _signal.signal(_signal.SIGINT, relay)
    status = b""
    try:
        if not (status := connection.recv(1)):
            os.write(2, os.fsencode(f"{os.path.basename(sys.argv[0])}: killed, perhaps for lack of memory\n"))
    finally:
        # The command has begun, so it must never run a second time.
        os._exit(max(status[0] if status else FAILED, least_status))
