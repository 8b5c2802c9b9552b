"""`evalgate test`: runs a suite, judges it and gates it in one step, and clears away the runs of earlier tests."""
