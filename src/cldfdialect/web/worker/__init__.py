"""The subprocess that runs one job. It is the only code of the app that parses users' data."""
