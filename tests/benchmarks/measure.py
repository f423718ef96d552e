"""Timing and memory, and a line of the results table."""

import subprocess
import sys
import time


def seconds(*jobs, repeats=5):
    """Each job's best time. They take turns, so that a slow spell hits them alike."""
    times = [[] for _ in jobs]
    for _ in range(repeats):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def in_fresh_process(setup, code):
    """The seconds that `code` takes, and the process's peak memory in MB. Linux only."""
    script = (
        f"import time\n{setup}\nstart = time.perf_counter()\n{code}\n"
        "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]\n"
        "print(time.perf_counter() - start, int(peak) / 1024)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return [float(word) for word in done.stdout.splitlines()[-1].split()]


def duration(time):
    unit, scale = next(
        (u, s) for u, s in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if time >= s
    )
    return f"{time / (scale or 1e-9):.3g} {unit}"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def target(case, measured, goal, met):
    row(case, measured, goal, "met" if met else "**missed**")


def speed_up(case, theirs, ours, goal):
    measured = f"{theirs / ours:.1f}× ({duration(ours)} against {duration(theirs)})"
    target(case, measured, f"{goal}×", theirs / ours >= goal)
