"""The `vouch` command in a process of its own."""

import multiprocessing
import os
import sys

from tests.support import ROOT

COMMAND = [sys.executable, "-c", "from app.cli import main; main()"]
"""A new interpreter, for benchmarks and for tests of how the command starts and ends."""

# Importing Vouch takes seconds, so other tests fork a process that has done it. That is safe only on Linux.
_PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
multiprocessing.set_forkserver_preload(["tests.support.preload"])


def start_vouch(arguments, variables, *, stdout, stderr, stdin=os.devnull):
    """Each stream is the path of a file. Gives a `multiprocessing.Process`."""
    process = _PROCESSES.Process(target=_main, args=(arguments, variables, stdin, stdout, stderr))
    process.start()
    return process


def _main(arguments, variables, stdin, stdout, stderr):
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(ROOT)
    append = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    for number, (path, flags) in enumerate([(stdin, os.O_RDONLY), (stdout, append), (stderr, append)]):
        os.dup2(os.open(path, flags, 0o600), number)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.argv = ["vouch", *arguments]

    from app.cli import main

    main()
