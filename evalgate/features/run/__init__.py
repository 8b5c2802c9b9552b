"""Makes a run, from captured answers or by calling the system under test."""
