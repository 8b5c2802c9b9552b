"""Making a run: of captured outputs, by calling a system, or of another tool's file."""
