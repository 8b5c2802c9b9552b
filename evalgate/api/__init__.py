"""What Python callers get on top of the features: checked arguments, `evalgate.test`, and the outcomes for pytest."""
