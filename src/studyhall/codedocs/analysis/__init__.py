"""Static analysis below the steps. It reads source files and never runs them."""
