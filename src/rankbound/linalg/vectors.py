"""Vector operations for kernels: NumPy's own allocate, and take numba seconds to compile."""

from rankbound.arrays import Array
from rankbound.jit import kernel


@kernel
def add(target: Array, scale: float, source: Array) -> None:
    """`target` += `scale` × `source`."""
    for place in range(len(target)):
        target[place] += scale * source[place]


@kernel
def dot(left: Array, right: Array) -> float:
    total = 0.0
    for place in range(len(left)):
        total += left[place] * right[place]
    return total


@kernel
def largest(values: Array) -> float:
    result = 0.0
    for value in values:
        result = max(result, value)
    return result


@kernel
def centre(point: Array, size: int) -> None:
    """Give the first `size` entries a mean of zero."""
    mean = 0.0
    for item in range(size):
        mean += point[item] / size
    for item in range(size):
        point[item] -= mean
