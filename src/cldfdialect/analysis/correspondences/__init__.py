"""Scoring and significance testing of the sound correspondences of groups of sites."""
