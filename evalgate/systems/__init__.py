"""The system under test: ways to call it, and the loop that calls it for many cases."""
