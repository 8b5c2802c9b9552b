"""The gate conditions that need files or git history."""
