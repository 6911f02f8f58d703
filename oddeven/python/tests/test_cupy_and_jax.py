"""oddeven on CuPy and JAX arrays, against NumPy's stable sort."""

import itertools
import os

import pytest

import oddeven

np = pytest.importorskip("numpy")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=["cupy", "jax.numpy"])
def xp(request):
    return pytest.importorskip(request.param)


def on_host(array):
    return array.get() if hasattr(array, "get") else np.asarray(array)


def make_keys(shape, name):
    keys = np.random.default_rng(1).integers(-100, 100, shape).astype(name)
    if keys.dtype.kind == "f":
        keys.flat[::7] = np.nan
        keys.flat[::11] = -0.0
    return keys


@pytest.mark.parametrize("name", ["bool", "uint16", "uint32", "int32", "float16", "float32"])
@pytest.mark.parametrize(("shape", "axis"), [((5, 300, 2), 1), ((2, 700000), -1), ((0, 4), 1)])
def test_sort(xp, name, shape, axis):
    keys = make_keys(shape, name)
    x = xp.asarray(keys)
    values, indices = oddeven.sort(x, axis)
    expected = np.argsort(keys, axis, kind="stable")
    assert type(values) is type(indices) is type(x)
    assert np.array_equal(on_host(indices), expected)
    assert on_host(values).tobytes() == np.take_along_axis(keys, expected, axis).tobytes()


def test_segments(xp):
    keys = make_keys((3, 30000), "int32")
    offsets = [0, 0, 17, 2000, 30000]
    parts = [np.argsort(-keys[:, a:b], kind="stable") + a for a, b in itertools.pairwise(offsets)]
    result = oddeven.sort_segments(xp.asarray(keys), xp.asarray(offsets), descending=True)
    assert np.array_equal(on_host(result.indices), np.concatenate(parts, 1))


def test_errors_name_their_cause(xp):
    with pytest.raises(TypeError, match="complex64"):
        oddeven.sort(xp.asarray(np.ones(3, "complex64")))
    with pytest.raises(ValueError, match="not from 1 to 3"):
        oddeven.sort_segments(xp.asarray(np.ones(3, "float32")), [1, 3])


def test_jax_transformations():
    jax = pytest.importorskip("jax")
    x = jax.numpy.asarray(np.random.default_rng(2).normal(size=(6, 500)), "float32")
    weights = jax.numpy.arange(500.0)
    gradient = jax.jit(jax.grad(lambda y: (oddeven.sort(y).values * weights).sum()))(x)
    ranks = np.argsort(np.argsort(on_host(x), kind="stable"))
    assert np.array_equal(gradient, ranks)
    assert np.array_equal(jax.vmap(oddeven.argsort)(x), np.argsort(on_host(x), kind="stable"))
    whole = jax.jit(jax.vmap(lambda row: oddeven.sort_segments(row, [0, 500]).values))(x)
    assert np.array_equal(whole, np.sort(on_host(x)))


def test_jax_with_64_bit_types():
    jax = pytest.importorskip("jax")
    keys = make_keys(5000, "float64")
    with jax.enable_x64():
        indices = oddeven.sort_segments(jax.numpy.asarray(keys), [0, 5000]).indices
    assert indices.dtype == np.int64
    assert np.array_equal(indices, np.argsort(keys, kind="stable"))


def test_jax_array_on_the_cpu():
    jax = pytest.importorskip("jax")
    with pytest.raises(ValueError, match="CUDA device"):
        oddeven.sort(jax.device_put(np.ones(3, "float32"), jax.devices("cpu")[0]))
