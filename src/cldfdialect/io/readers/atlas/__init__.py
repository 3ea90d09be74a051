"""Readers for atlas files: wide tables, long tables and L04 item files."""
