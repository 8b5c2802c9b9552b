"""Commands that read results and change nothing."""
