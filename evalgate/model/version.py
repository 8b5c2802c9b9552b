"""The version of the tool, and of the evidence that it writes."""

VERSION = "0.1.0"
FORMAT = 1
