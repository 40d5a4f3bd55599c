"""Invented result files, for the browser test and for timing the dashboard."""

import json
import math
import random
from datetime import datetime, timedelta
from pathlib import Path

CARD = "Example Card"


def row(name, backend, seconds, rng, samples=5, impl="tuned", flags="-O3"):
    """A row with every field that `bench --json` writes."""

    def timing(median):
        drawn = [round(median * rng.uniform(0.98, 1.02), 9) for _ in range(samples)]
        return {"median": median, "samples": drawn}

    gpu = backend == "gpu"
    command = (
        f"{'nvcc -x cu' if gpu else 'c++'} -std=c++20 -fPIC -fvisibility=hidden "
        f"-ffunction-sections -falign-functions=64 {flags} -DNDEBUG -fopenmp -fno-math-errno "
        f"-fno-trapping-math -march=x86-64-v3 -Wall -Wextra -I. -c {backend}/sorting/{impl}.cpp"
    )
    upload, download = (0.004, 0.001) if gpu else (2e-7, 4e-7)
    seen = {"optimised": True, "ndebug": True, "openmp": True, "fast_math": False}
    return {
        "algo": "sorting",
        "backend": backend,
        "impl": impl,
        "threads": 4,
        "cell": {
            "unit": "cu" if gpu else "cpp",
            "flags": "O3",
            "command": command,
            "code_hash": f"{backend}{flags}",
            **({"host_command": command} if gpu else {}),
            "seen": {**seen, "instructions": "avx2"},
            "compile_seconds": 13.987266,
            "code_bytes": 118698,
            "module_bytes": 1243960,
        },
        "workload": {
            "source": name,
            "n": 1000000,
            "dims": 16,
            "k": 64,
            "dtype": "f32",
            "init": "kmeans++",
            "seed": 1,
            "iterations": 20,
            "data_hash": "07bce339588b1794",
            "start_hash": "36e40165c74264ba",
        },
        "status": "exact",
        "verified": True,
        **({"device": CARD} if gpu else {}),
        "checked": "all labels and all means, at the end and in rounds 1, 2, 20",
        "answer": {"hash": "f1237f510d5e66ba", "inertia": 10849291.3286647, "iterations": 20},
        "seconds": {
            "load": 0.04010319,
            "verify": 3.976179571,
            "startup": 0.384821141,
            "cold": 0.4 + seconds,
            "upload": timing(upload),
            "compute": timing(seconds),
            "download": timing(download),
            "total": timing(upload + seconds + download),
        },
        "rate": {"bytes": 2.9e12, "in_cache": False, "bound": "copy", "share": 0.8457},
    }


def failed(sound, reason):
    kept = {key: value for key, value in sound.items() if key not in ("seconds", "answer", "rate")}
    return {**kept, "status": "failed", "verified": False, "reason": reason}


def write(folder: Path, number, rows, cpu="Example CPU", **more):
    """The file of the commit with this number."""
    file = {
        "schema": 1,
        "date": f"{datetime(2026, 1, 1) + timedelta(hours=number):%Y-%m-%dT%H:%M:%SZ}",
        "commit": f"{random.Random(number).getrandbits(48):012x}",
        "machine": {"id": "example", "cpu": cpu, "cpu_model": "1/1", "cpus": 4, "memory_gib": 8},
        "notes": [],
        "results": rows,
        **more,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{number:05}.json").write_text(json.dumps(file, indent=1))


def eventful(folder: Path):
    """Forty commits, with one of each thing that a history can show."""
    rng = random.Random(1)

    def noisy(name, backend, seconds, **more):
        return row(name, backend, seconds * math.exp(rng.gauss(0, 0.02)), rng, **more)

    for i in range(40):
        stepped = 0.2 if i < 12 else 0.1 if i < 28 else 0.12
        rows = [
            noisy("steady", "cpu", 0.05),
            noisy("steady", "gpu", 0.002),
            noisy("drifting", "cpu", 0.03 * 1.01**i),
            noisy("drifting", "gpu", 0.05),
            noisy("stepping", "cpu", stepped, flags="-O3" if i < 28 else "-O2"),
            noisy("stepping", "gpu", 0.01),
            noisy("abandoned", "cpu", 0.004),
        ]
        if i % 9 == 4:
            rows[0] = {**noisy("steady", "cpu", 0.09), "waited": 0.5}
        if i >= 38:
            rows[3] = failed(rows[3], "out of memory")
        if i < 36:
            rows.append(noisy("abandoned", "gpu", 0.001))
        write(folder, i, rows)


def large(folder: Path, distinct):
    """1,000 files of 100 rows: 100 series, or else no workload in two files."""
    rng = random.Random(1)
    for i in range(1000):
        rows = []
        for j in range(100):
            name = f"set-{i}-{j}" if distinct else f"set-{j // 2}"
            if distinct and i % 2:  # Half of the files have ratios, for the overview to draw.
                name = f"set-{i}-{j // 2}"
            level = 0.001 * (1 + j % 7) * (1.3 if j == 0 and i > 600 else 1)
            seconds = level * math.exp(rng.gauss(0, 0.05))
            rows.append(row(name, ("cpu", "gpu")[j % 2], seconds, rng, samples=30))
        write(folder, i, rows)
