"""Maps and charts of results."""
