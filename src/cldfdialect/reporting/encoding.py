"""Compact encodings of numbers. `page/scripts/data.js` decodes the arrays."""

import base64
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def encode_array(values: ArrayLike, dtype: str) -> dict[str, Any]:
    """Encode `values` as little-endian `dtype`, compressed with zlib, in Base64.

    The bytes are transposed (all first bytes, then all second bytes), which compresses better.
    """
    array = np.ravel(values).astype(np.dtype(dtype).newbyteorder("<"))
    buffer = array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
    return {"type": dtype, "packed": base64.b64encode(zlib.compress(buffer, 4)).decode()}


def encode_json(text: str) -> dict[str, Any]:
    """Encode the JSON document `text` as compressed UTF-8."""
    buffer = np.frombuffer(text.encode(errors="replace"), np.uint8)
    return encode_array(buffer, "uint8") | {"isJson": True}


def encode_quantized(values: ArrayLike, dtype: str, step: float, low: float = 0) -> dict[str, Any]:
    """Encode each of `values` as the nearest `low + step * (code - 1)`. Code 0 is NaN."""
    codes = np.nan_to_num(np.rint((np.asarray(values) - low) / step) + 1)
    return encode_array(codes, dtype) | {"step": step, "low": low}


def round_value(value: float | None) -> float | None:
    """Round `value` to 5 significant digits, more than the page displays. NaN becomes None."""
    return None if value is None or math.isnan(value) else float(f"{value:.5g}")


def round_values(values: ArrayLike) -> list[Any]:
    return [round_value(value) for value in np.asarray(values, float).tolist()]
