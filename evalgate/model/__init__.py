"""Records and enums. Imports nothing else of evalgate, and touches no file."""
