"""Why cases fail, and what let an incident through."""
