"""The release gate: gathers the evidence, reaches a verdict, records it and verifies it."""
