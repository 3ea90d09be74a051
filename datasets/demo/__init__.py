"""A simulated atlas, available to every command as the dataset `demo`."""
