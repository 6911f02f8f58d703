"""Every test here needs the installed package, PyTorch as the reference, and a GPU."""

import pytest


@pytest.fixture(autouse=True)
def needs_a_gpu():
    if not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("there is no CUDA device")
