"""Detection of survey artefacts that areas follow."""
