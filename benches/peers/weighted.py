#!/usr/bin/env python3
"""Times matrix products and ranks beside FLINT (odd primes) and M4RI (GF(2)).

Needs a C compiler and both libraries: libflint-dev and libm4ri-dev on Debian, or conda-forge's
libflint and m4ri with FLINT_PREFIX set to their environment. Both sides run on one thread, and the
fastest of 15 batches counts.
"""

import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent


def peer_times(folder):
    """Nanoseconds by (operation, prime, size)."""
    program, flags = folder / "peers", []
    if prefix := os.environ.get("FLINT_PREFIX"):
        flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    libraries = ["-lflint", "-lm4ri", "-lm"]
    subprocess.run(["cc", "-O2", HERE / "weighted.c", "-o", program, *flags, *libraries], check=True)
    output = subprocess.check_output(program, text=True, env={**os.environ, "OMP_NUM_THREADS": "1"})
    cases = (line.split() for line in output.splitlines())
    return {(name, int(prime), int(size)): float(time) for name, prime, size, time in cases}


def own_times(folder):
    """The same cases, from criterion's samples."""
    command = ["cargo", "bench", "-q", "-p", "learnlet-benches", "--bench", "weighted", "--", "^(product|rank)/"]
    environment = {**os.environ, "CRITERION_HOME": str(folder)}
    run = subprocess.run(command, cwd=HERE, env=environment, check=False, capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(run.stderr)
    times = {}
    for case in folder.glob("**/new"):
        name, prime, size = json.loads((case / "benchmark.json").read_text())["full_id"].split("/")
        sample = json.loads((case / "sample.json").read_text())
        batches = zip(sample["times"], sample["iters"])
        times[name, int(prime), int(size)] = min(time / calls for time, calls in batches)
    return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        peers, own = peer_times(Path(folder)), own_times(Path(folder))
    rows = defaultdict(list)
    for case in sorted(peers):
        microseconds, ratio = own[case] / 1000, peers[case] / own[case]
        rows[case[:2]].append(f"{microseconds:,.{2 if microseconds < 10 else 0}f} ({ratio:.1f}×)")
    sizes = sorted({size for _, _, size in peers})
    print("Microseconds for learnlet, and how many times as fast as the peer that is.\n")
    print("| Work | p | " + " | ".join(map(str, sizes)) + " |")
    print("|---" * (2 + len(sizes)) + "|")
    for (name, prime), cells in rows.items():
        print(f"| {name} | {prime} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
