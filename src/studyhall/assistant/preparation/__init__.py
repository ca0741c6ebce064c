"""The page that leads through the `job_preparation` pipeline."""
