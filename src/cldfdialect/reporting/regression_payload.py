"""The payload of `page/scripts/regression.js`."""

from typing import Any

from cldfdialect.analysis.regression import text
from cldfdialect.analysis.regression.model import Partitioning


def build_regression_payload(partitioning: Partitioning | None) -> dict[str, Any] | None:
    if partitioning is None:
        return None
    return {
        "sample": f"Variation in {text.describe_sample(partitioning)}.",
        "findings": " ".join(text.list_findings(partitioning)),
        "rows": [
            {"name": name, "share": share, "shareText": text.format_share(share)}
            | {"p": p, "pText": text.format_p(p)}
            for name, share, p in text.list_shares(partitioning)
        ],
        "method": text.describe_method(partitioning),
    }
