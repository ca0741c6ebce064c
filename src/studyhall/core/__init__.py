"""What every package may use: settings, errors, messages in both languages, and text."""
