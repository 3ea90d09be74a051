"""Detection of the layout of a table: its orientation and the role of each row and column."""
