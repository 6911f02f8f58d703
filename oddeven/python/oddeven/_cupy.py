"""The Backend for CuPy."""

from typing import Any

import cupy

from oddeven import _native


def check(x: cupy.ndarray) -> None:
    if x.dtype.name not in _native.KEY_FORMATS or not x.dtype.isnative:
        raise _native.unsortable(x.dtype)


def sort(
    x: cupy.ndarray, offsets: cupy.ndarray | None, descending: bool
) -> tuple[cupy.ndarray, cupy.ndarray]:
    with x.device:
        values = cupy.empty(x.shape, x.dtype)
        indices = cupy.empty(x.shape, cupy.int64)
        if x.size == 0:
            return values, indices
        keys = cupy.ascontiguousarray(x)
        room = _native.workspace_bytes(x.itemsize, x.size, x.shape[-1])
        workspace = cupy.cuda.alloc(room)
        _native.sort(
            _native.KEY_FORMATS[x.dtype.name],
            descending,
            count=x.size,
            length=x.shape[-1],
            arrays=(keys.data.ptr, values.data.ptr, indices.data.ptr),
            segments=(0, 0) if offsets is None else (offsets.data.ptr, offsets.size - 1),
            workspace=(workspace.ptr, room),
            stream=cupy.cuda.get_current_stream().ptr,
        )
    return values, indices


def as_offsets(offsets: Any, x: cupy.ndarray) -> cupy.ndarray:
    with x.device:
        array = cupy.asarray(offsets)
        if array.dtype.kind not in "iu":
            raise TypeError(f"offsets must be integers, not {array.dtype}")
        return array.astype(cupy.int64, order="C", copy=False)


def can_read(offsets: cupy.ndarray) -> bool:
    return not cupy.cuda.get_current_stream().is_capturing()


def repeat_offsets(offsets: cupy.ndarray, rows: int, length: int) -> cupy.ndarray:
    with offsets.device:
        starts = cupy.arange(rows + 1, dtype=cupy.int64) * length
        return cupy.concatenate([(starts[:-1, None] + offsets[:-1]).reshape(-1), starts[-1:]])
