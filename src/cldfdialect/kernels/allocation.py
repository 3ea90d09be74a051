"""Array allocation inside kernels.

Numba compiles `np.zeros` anew for each dtype and dimension count, and a cached kernel that uses it
imports Numba's array library when it is loaded. This intrinsic needs neither.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

CACHE_LINE_BYTES = 64


def _allocate_zeros(_: Any, shape: Any, dtype: Any) -> Any:
    """Return `np.zeros(shape, dtype)`, aligned to a cache line. `shape` must be non-negative."""
    is_tuple = isinstance(shape, types.BaseTuple)
    size_types = list(shape) if is_tuple else [shape]
    array_type = types.Array(dtype.dtype, len(size_types), "C")

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = cgutils.unpack_tuple(builder, arguments[0]) if is_tuple else arguments[:1]
        sizes = [
            context.cast(builder, value, size_type, types.intp)
            for value, size_type in zip(values, size_types, strict=True)
        ]
        item_type = context.get_data_type(array_type.dtype)
        item_size = context.get_constant(types.intp, context.get_abi_sizeof(item_type))
        strides = [item_size]
        for size in reversed(sizes):
            strides.insert(0, builder.mul(strides[0], size))
        byte_count = strides.pop(0)
        meminfo = context.nrt.meminfo_alloc_aligned(builder, byte_count, CACHE_LINE_BYTES)
        data = context.nrt.meminfo_data(builder, meminfo)
        cgutils.memset(builder, data, byte_count, 0)
        array = context.make_array(array_type)(context, builder)
        data = builder.bitcast(data, item_type.as_pointer())
        context.populate_array(
            array, data=data, shape=sizes, strides=strides, itemsize=item_size, meminfo=meminfo
        )
        return array._getvalue()

    return array_type(shape, dtype), generate_code


allocate_zeros = intrinsic(_allocate_zeros)
