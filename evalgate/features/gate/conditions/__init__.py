"""Observes the release gate's conditions that need files or git. `decision/conditions/` declares them."""
