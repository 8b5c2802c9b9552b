"""Looking at runs and rules. Nothing here decides a release."""
