"""Expert review: the queue, labelling, sheets, overrides and sign-offs."""
