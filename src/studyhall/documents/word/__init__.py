"""Reads Word documents from their XML: python-docx leaves out numbers, text boxes and insertions."""
