"""Times whole calls of oddeven.sort and torch.sort, in microseconds, and checks each result."""

import statistics
import time
from collections.abc import Callable

import torch

import oddeven

LENGTHS = [16, 32, 100, 128, 256, 1024, 2500, 4096, 8192, 16384, 20000, 32768, 65536, 131072]


def median_microseconds(sort: Callable[[torch.Tensor], object], x: torch.Tensor) -> float:
    """Each run lasts from the call on an idle device until that device is idle again."""
    times = []
    for _ in range(2 + (9 if x.numel() > 1 << 24 else 51)):
        torch.cuda.synchronize()
        start = time.perf_counter()
        sort(x)
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[2:])


def race(rows: int, length: int, dtype: torch.dtype) -> str:
    x = torch.randn(rows, length, device="cuda", dtype=dtype)
    for ours, theirs in zip(oddeven.sort(x), torch.sort(x, stable=True), strict=True):
        if not torch.equal(ours, theirs):
            raise SystemExit(f"wrong result for {rows} rows of {length} {dtype}")
    own, peer = median_microseconds(oddeven.sort, x), median_microseconds(torch.sort, x)
    return f"{own:.0f} {peer:.0f} {peer / own:.1f}x"


def main() -> None:
    print(torch.cuda.get_device_name(), "PyTorch", torch.__version__)
    for dtype in (torch.float32, torch.bfloat16):
        print(dtype, "oddeven, torch.sort and ratio, for one row and 2^18, 2^22 and 2^27 keys")
        for length in LENGTHS:
            counts = [1, *((1 << power) // length for power in (18, 22, 27))]
            print(length, *(race(rows, length, dtype) for rows in counts), sep=" | ")
        for power in (19, 20, 22, 24, 27):
            print(f"2^{power}", race(1, 1 << power, dtype), sep=" | ")


if __name__ == "__main__":
    main()
