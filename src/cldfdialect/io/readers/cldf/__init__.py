"""CLDF readers. pycldf parses the schema; the much faster csv module parses the rows."""
