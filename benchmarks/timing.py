"""How the benchmarks measure time."""

import resource
import subprocess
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


def process_cpu_s(*command, repeats=3, **options):
    """The least CPU time of a whole process, from its start to its end."""
    times = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True, **options)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)
