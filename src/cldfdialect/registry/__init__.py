"""The six plugin interfaces, discovery, and NAME:key=value specs."""
