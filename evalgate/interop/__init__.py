"""Other tools' files as our records. Nothing that they hold is ever run."""
