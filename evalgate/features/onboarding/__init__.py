"""Sets up and checks a workspace: `demo`, `init`, `validate`, `doctor` and `schemas`."""
