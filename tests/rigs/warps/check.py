#!/usr/bin/env python3
"""Ports random warp kernels, and compares their results with those of warps in lockstep."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from kernels import Kernel
from lockstep import checksum
from source import kernel_text

HERE = Path(__file__).resolve().parent
NVCC = ["nvcc", "-w", "-arch=native", "-include", str(HERE / "harness.cuh")]
COMPILERS = {
    "emulator": ["c++", "-w", "-std=c++17", "-include", str(HERE / "emulator.h"), "-x", "c++"],
    "optimised": NVCC,
    "debug": [*NVCC, "-G"],
}
# Lanes leave dawdle() at different times, so that a warp which is free to split does.
DAWDLE = """#ifdef __CUDACC__
__device__ int dawdles;
__device__ __noinline__ void dawdle() {
  for (unsigned turn = 0; turn < threadIdx.x %% 7; ++turn) {
    const int delay = 40 * (atomicAdd(&dawdles, 1) %% 5);
    %s
  }
}
#endif
"""
DELAYS = ["for (auto until = clock64() + delay; clock64() < until;) {}", "__nanosleep(delay);"]
MAIN = """int main(int, char** words) {
  for (unsigned k = atoi(words[1]); k < sizeof cases / sizeof *cases; ++k) puts(run_case(cases[k]));
}
"""


def write_project(folder, kernels, delay):
    folder.mkdir(parents=True)
    shutil.copy(HERE / "helpers.cuh", folder)
    cases = "".join(f"{{{k.name}, {k.shape[0]}, {k.shape[1]}, {checksum(k)}u}},\n" for k in kernels)
    (folder / "main.cu").write_text(
        '#include "helpers.cuh"\n'
        + DAWDLE % delay
        + "".join(map(kernel_text, kernels))
        + f"const Case cases[] = {{\n{cases}}};\n{MAIN}"
    )


def results_of(program, count):
    results = []
    while len(results) < count:
        run = subprocess.run([program, str(len(results))], capture_output=True, timeout=120)
        results += run.stdout.decode().split() or ["crash"]
    return results


def check_batch(options, first):
    numbers = range(first, min(first + options.batch, options.count))
    kernels = [Kernel(f"k{number}", f"{options.seed} {number}") for number in numbers]
    folder = Path(options.folder, str(first))
    write_project(folder, kernels, DELAYS[first // options.batch % 2])
    port = [options.cuready, "port", folder, "--write", "--cuda", "13.0", "--arch", "sm_90"]
    subprocess.run(port, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL, check=True)
    source = folder / "main.cu"
    if options.mask:
        call = re.compile(r"_sync\((?:\([^()]*(?:\([^()]*\)[^()]*)*\)|[^,(]*),")
        source.write_text(call.sub(f"_sync({options.mask},", source.read_text()))
    tally = Counter({"masks not from votes": len(re.findall("__activemask", source.read_text()))})
    for way in options.ways:
        subprocess.run([*COMPILERS[way], source, "-o", folder / way], check=True)
        for kernel, result in zip(kernels, results_of(folder / way, len(kernels))):
            tally[f"{way} {result}"] += 1
            if result != "right":
                print(f"{way}: {kernel.name} in {source}: {result}", flush=True)
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cuready")
    parser.add_argument("ways", nargs="+", choices=COMPILERS)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, default=50, help="kernels in one file")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--folder", help="where to leave the projects")
    parser.add_argument("--mask", help="put this in place of each mask, to see the check fail")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        options.folder = options.folder or scratch
        os.environ["CUREADY_HOME"] = str(Path(scratch, "state"))
        firsts = range(0, options.count, options.batch)
        tally = sum(pool.map(partial(check_batch, options), firsts), Counter())
    print(dict(sorted(tally.items())))
    return any(tally[f"{way} right"] != options.count for way in options.ways)


if __name__ == "__main__":
    sys.exit(main())
