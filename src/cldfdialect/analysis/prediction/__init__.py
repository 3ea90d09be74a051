"""Prediction of forms from sound correspondences."""
