"""Intrinsics for prefetching, and for the edit distance of many forms at once.

The loops use LLVM vectors, which map to whatever SIMD the processor has. Numba would pass
each result to the next step through memory, and transpose one number at a time.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32
BLOCK_SIZE = 8


def _get_vector_pointer(
    context: Any, builder: Any, array_type: Any, value: Any, index: list[Any], size: int
) -> Any:
    """Return a pointer to the `size` elements at `index` in an array of Numba type `array_type`."""
    array = context.make_array(array_type)(context, builder, value)
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, size).as_pointer())


def _advance_row(_: Any, scores: Any, above: Any, row: Any, gain: Any, steps: Any) -> Any:
    """Compute one row of `scores`, read as vectors of LANES integers of which the first is 0:

    for j in range(steps):
        row[j + 1] = max(above[j] + gain[j], above[j + 1], row[j])
    """

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(context.get_data_type(scores.dtype), LANES)
        zero = context.get_constant(types.intp, 0)
        above, row, gain = (
            _get_vector_pointer(context, builder, scores, arguments[0], [row_index, zero], LANES)
            for row_index in arguments[1:4]
        )

        def emit_max(a: Any, b: Any) -> Any:
            return builder.select(builder.icmp_signed(">", a, b), a, b)

        diagonal, left = (cgutils.alloca_once_value(builder, vector(None)) for _ in range(2))
        with cgutils.for_range(builder, arguments[4]) as loop:
            next_index = builder.add(loop.index, zero.type(1))
            up = builder.load(builder.gep(above, [next_index]), align=4)
            step_gain = builder.load(builder.gep(gain, [loop.index]), align=4)
            best = emit_max(
                emit_max(builder.add(builder.load(diagonal), step_gain), up), builder.load(left)
            )
            builder.store(best, builder.gep(row, [next_index]), align=4)
            builder.store(best, left)
            builder.store(up, diagonal)
        return context.get_dummy_value()

    return types.void(scores, types.intp, types.intp, types.intp, types.intp), generate_code


def _transpose_block(
    _: Any, target: Any, row: Any, column: Any, source: Any, rows: Any, offset: Any
) -> Any:
    """Transpose one block. For i and j below BLOCK_SIZE:

    target[row + i, column + j] = source[rows[column + j], offset + i]
    """

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        target_value, first_row, first_column, source_value, rows_value, start = arguments

        def emit_add(number: Any, step: int) -> Any:
            return builder.add(number, number.type(step))

        def emit_shuffle(a: Any, b: Any, order: list[int]) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), BLOCK_SIZE)(order))

        vectors = []
        for j in range(BLOCK_SIZE):
            row_pointer = _get_vector_pointer(
                context, builder, rows, rows_value, [emit_add(first_column, j)], 1
            )
            number = builder.extract_element(builder.load(row_pointer, align=4), ir.IntType(32)(0))
            index = [context.cast(builder, number, rows.dtype, types.intp), start]
            pointer = _get_vector_pointer(context, builder, source, source_value, index, BLOCK_SIZE)
            vectors.append(builder.load(pointer, align=4))
        # Swap the off-diagonal quadrants of the block, then recursively those of each quadrant.
        for size in (4, 2, 1):
            upper = [BLOCK_SIZE + n - size if n & size else n for n in range(BLOCK_SIZE)]
            for j in (j for j in range(BLOCK_SIZE) if not j & size):
                a, b = vectors[j], vectors[j + size]
                vectors[j] = emit_shuffle(a, b, upper)
                vectors[j + size] = emit_shuffle(a, b, [n + size for n in upper])
        for i, vector in enumerate(vectors):
            index = [emit_add(first_row, i), first_column]
            builder.store(
                vector,
                _get_vector_pointer(context, builder, target, target_value, index, BLOCK_SIZE),
                align=4,
            )
        return context.get_dummy_value()

    return types.void(target, types.intp, types.intp, source, rows, types.intp), generate_code


def _prefetch_element(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the processor's cache. `index` may be out of bounds."""

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = _get_vector_pointer(context, builder, array, arguments[0], arguments[1:], 1)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *3 * [cgutils.int32_t]])
        prefetch = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        # The flags mean: for reading, with the highest locality, into the data cache.
        flags = map(cgutils.int32_t, (0, 3, 1))
        builder.call(prefetch, [builder.bitcast(pointer, cgutils.voidptr_t), *flags])
        return context.get_dummy_value()

    return types.void(array, types.intp), generate_code


advance_row, transpose_block = intrinsic(_advance_row), intrinsic(_transpose_block)
prefetch_element = intrinsic(_prefetch_element)
