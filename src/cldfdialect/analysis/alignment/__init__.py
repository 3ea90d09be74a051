"""Multiple alignment of cognate forms."""
