"""The stretch of a recorded word in which a group of sites differs from the others."""
