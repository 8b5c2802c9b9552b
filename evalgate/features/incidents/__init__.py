"""From a failure to its fix: causes, ablations and incidents."""
