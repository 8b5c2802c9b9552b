"""Reports, the release note and the evidence pack, for each audience."""
