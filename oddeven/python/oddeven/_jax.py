"""The Backend for JAX, which calls the library through XLA's foreign function interface.

The library's offsets and indices have 64 bits. Unless JAX has such integers enabled, each passes
as two of 32 bits.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from oddeven import _native

if not hasattr(_native.library, "oddeven_xla_sort"):
    raise ImportError("oddeven was built without jaxlib: install that, then build oddeven again")
jax.ffi.register_ffi_target(
    "oddeven_sort", jax.ffi.pycapsule(_native.library.oddeven_xla_sort), platform="CUDA"
)


def check(x: jax.Array) -> None:
    if x.dtype.name not in _native.KEY_FORMATS:
        raise _native.unsortable(x.dtype)
    if not isinstance(x, jax.core.Tracer):
        for device in x.devices():
            if device.platform != "gpu":
                raise ValueError(f"oddeven sorts on a CUDA device, and this array is on {device}")


def sort(x: jax.Array, offsets: jax.Array | None, descending: bool) -> tuple[jax.Array, jax.Array]:
    if x.shape[-1] > jnp.iinfo(_index_type()).max:
        raise ValueError(f"indices of {x.shape[-1]} keys need JAX's jax_enable_x64 option")
    values, indices = _compiled(x, offsets, descending)
    return values, indices


def as_offsets(offsets: Any, x: jax.Array) -> jax.Array:
    array = jnp.asarray(offsets)
    if not jnp.issubdtype(array.dtype, jnp.integer):
        raise TypeError(f"offsets must be integers, not {array.dtype}")
    return array.astype(_index_type())


def can_read(offsets: jax.Array) -> bool:
    # While a function is traced, even what is computed from a constant is a tracer.
    return not isinstance(offsets[0], jax.core.Tracer)


def repeat_offsets(offsets: jax.Array, rows: int, length: int) -> jax.Array:
    starts = jnp.arange(rows + 1, dtype=offsets.dtype) * length
    return jnp.concatenate([(starts[:-1, None] + offsets[:-1]).reshape(-1), starts[-1:]])


def _index_type() -> np.dtype[Any]:
    return np.dtype(jax.dtypes.canonicalize_dtype(np.int64))


def _call(x: jax.Array, offsets: jax.Array | None, descending: bool) -> tuple[jax.Array, jax.Array]:
    is_split = _index_type() != np.int64
    cuts = jnp.zeros(0, _index_type()) if offsets is None else offsets
    key_format = _native.KEY_FORMATS[x.dtype.name]
    values, indices = jax.ffi.ffi_call(
        "oddeven_sort",
        (
            jax.ShapeDtypeStruct(x.shape, x.dtype),
            jax.ShapeDtypeStruct((*x.shape, 2) if is_split else x.shape, _index_type()),
        ),
        vmap_method="expand_dims" if offsets is None else "sequential",
    )(
        x,
        jnp.stack([cuts, jnp.zeros_like(cuts)], axis=-1) if is_split else cuts,
        is_signed=key_format.is_signed,
        fraction_bits=np.int64(key_format.fraction_bits),
        descending=descending,
    )
    return values, indices[..., 0] if is_split else indices


def _tangents(descending: bool, primals: Any, tangents: Any) -> Any:
    values, indices = _differentiable(*primals, descending)
    moved = jnp.take_along_axis(tangents[0], indices, axis=-1)
    return (values, indices), (moved, np.zeros(indices.shape, jax.dtypes.float0))


_differentiable: Any = jax.custom_jvp(_call, nondiff_argnums=(2,))
_differentiable.defjvp(_tangents)
_compiled = jax.jit(_differentiable, static_argnums=2)
