"""A course's material: cut into passages, indexed, and searched."""
