"""Geolocation of speakers from their answers, and selection of a questionnaire."""
