"""Regression of linguistic variation on geography and on columns of the site table."""
