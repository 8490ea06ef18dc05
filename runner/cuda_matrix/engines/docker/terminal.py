"""Connects our standard streams to a container's, which the Docker SDK leaves to its caller."""

import contextlib
import os
import signal
import socket
import struct
import sys
import termios
import threading
import tty
from collections.abc import Callable, Iterator
from typing import Any

from docker.errors import APIError
from docker.utils.socket import STDERR, STDOUT

# Before each piece of output: its stream and its size.
HEADER = struct.Struct(">BxxxL")


def output(attached: Any) -> Iterator[bytes]:
    """All that a container with no terminal prints."""
    return (data for _, data in _frames(_connection(attached), is_terminal=False))


def close(attached: Any) -> None:
    """The SDK's own references would keep it open until the garbage collector came."""
    connection = _connection(attached)
    _hang_up(connection, socket.SHUT_RDWR)
    attached.close()
    connection.close()


def _hang_up(connection: socket.socket, how: int) -> None:
    with contextlib.suppress(OSError):
        # Not a TLS socket's own, which would also stop decrypting what is still to come.
        socket.socket.shutdown(connection, how)


def _connection(attached: Any) -> socket.socket:
    connection: socket.socket = getattr(attached, "_sock", attached)
    return connection


def _frames(connection: socket.socket, is_terminal: bool) -> Iterator[tuple[int, bytes]]:
    """The SDK's reader polls first, and so waits for data that TLS has already received."""
    connection.settimeout(None)
    with connection.makefile("rb") as stream:
        while is_terminal and (data := stream.read1(1 << 16)):
            yield STDOUT, data
        while len(header := stream.read(HEADER.size)) == HEADER.size:
            kind, size = HEADER.unpack(header)
            yield kind, stream.read(size)


def relay_terminal(attached: Any, resize: Callable[..., None]) -> None:
    def fit(*_: object) -> None:
        size = os.get_terminal_size()
        with contextlib.suppress(APIError):  # it may have ended already
            resize(height=size.lines, width=size.columns)

    settings = termios.tcgetattr(sys.stdin)
    previous = signal.signal(signal.SIGWINCH, fit)
    try:
        fit()
        tty.setraw(sys.stdin)
        _relay(attached, is_terminal=True)
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, settings)
        signal.signal(signal.SIGWINCH, previous)


def relay_streams(attached: Any) -> None:
    _relay(attached, is_terminal=False)


def _relay(attached: Any, is_terminal: bool) -> None:
    connection = _connection(attached)

    def forward_input() -> None:
        with contextlib.suppress(OSError):
            while data := os.read(sys.stdin.fileno(), 1 << 16):
                connection.sendall(data)
        _hang_up(connection, socket.SHUT_WR)

    threading.Thread(target=forward_input, daemon=True).start()
    for kind, data in _frames(connection, is_terminal):
        shown = sys.stderr.buffer if kind == STDERR else sys.stdout.buffer
        shown.write(data)
        shown.flush()
