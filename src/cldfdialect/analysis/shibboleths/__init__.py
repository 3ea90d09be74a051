"""The words and variants that characterise groups of sites."""
