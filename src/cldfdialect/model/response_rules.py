"""The rules for comparing two cells that contain several responses."""

RESPONSE_RULES = ("matching", "mean", "min", "bilbao")
DEFAULT_RESPONSE_RULE = "matching"
