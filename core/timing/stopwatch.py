"""Runs a command, and prints its milliseconds and peak megabytes as JSON.

A child's peak memory starts from its parent's, so the parent has to be a small process like this.
"""

import json
import subprocess
import sys
import time


def main() -> None:
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    ms, megabytes = 1000 * (time.perf_counter() - start), None
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6
    print(json.dumps([ms, megabytes]))
    sys.exit(status)


if __name__ == "__main__":
    main()
