"""From findings to a verdict. Everything here is a pure function: no file, no clock, no network."""
