"""The advisory model judge: running it, probing it and calibrating it."""
