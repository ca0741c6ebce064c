"""Measures the configured set-up on a labelled set.

The kind `short-answers` is the module `short_answers`, whose `evaluate(data, services)` returns a `Report`.
"""
