"""How the benchmarks measure time."""

import time


def best_cpu_s(job, repeats, calls=1):
    """The least CPU time for one call, so that other work on the machine does not count and threads gain nothing."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        for _ in range(calls):
            job()
        times.append((time.process_time() - started) / calls)
    return min(times)
