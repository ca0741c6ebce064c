"""The tokens that each school spends on chat models, and its daily quotas."""
