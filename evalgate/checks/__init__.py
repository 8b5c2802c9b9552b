"""The rules layer: reads an output as an answer, and holds it to deterministic checks."""
