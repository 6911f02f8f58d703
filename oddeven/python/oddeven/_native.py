"""The package's shared library. native/request.hpp is the other side of this interface."""

import ctypes
import functools
import struct
from pathlib import Path
from typing import NamedTuple


class KeyFormat(NamedTuple):
    """What the bits of a key mean. Integers have no fraction bits."""

    key_bytes: int
    is_signed: bool
    fraction_bits: int


KEY_FORMATS = {
    "bool": KeyFormat(1, False, 0),
    **{f"int{8 * size}": KeyFormat(size, True, 0) for size in (1, 2, 4, 8)},
    **{f"uint{8 * size}": KeyFormat(size, False, 0) for size in (1, 2, 4, 8)},
    "bfloat16": KeyFormat(2, True, 7),
    "float16": KeyFormat(2, True, 10),
    "float32": KeyFormat(4, True, 23),
    "float64": KeyFormat(8, True, 52),
}

library = ctypes.CDLL(str(Path(__file__).with_name("liboddeven.so")))
library.oddeven_workspace_bytes.argtypes = [ctypes.c_size_t] * 3
library.oddeven_workspace_bytes.restype = ctypes.c_size_t
library.oddeven_sort.argtypes = [ctypes.c_char_p]
library.oddeven_sort.restype = ctypes.c_char_p

_REQUEST = struct.Struct("14Q")


def unsortable(dtype: object) -> TypeError:
    """Returns the error for keys of a type that has no KeyFormat."""
    return TypeError(f"oddeven cannot sort {dtype}; it sorts {', '.join(KEY_FORMATS)}")


@functools.lru_cache(maxsize=256)
def workspace_bytes(key_bytes: int, count: int, length: int) -> int:
    """Returns the room that a sort of `count` keys in rows of `length` needs. Neither is 0."""
    return int(library.oddeven_workspace_bytes(key_bytes, count, length))


def sort(
    key_format: KeyFormat,
    descending: bool,
    *,
    count: int,
    length: int,
    arrays: tuple[int, int, int],
    segments: tuple[int, int],
    workspace: tuple[int, int],
    stream: int,
) -> None:
    """Enqueues a sort on the current device.

    `arrays` are the addresses of the keys, the sorted keys and the indices. `segments` and
    `workspace` are each an address and a size, or zeros.
    """
    error = library.oddeven_sort(
        _REQUEST.pack(
            *key_format, descending, count, length, *arrays, *segments, *workspace, stream
        )
    )
    if error is not None:
        raise RuntimeError(f"oddeven: CUDA error: {error.decode()}")
