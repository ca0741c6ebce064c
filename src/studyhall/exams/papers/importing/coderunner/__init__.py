"""Questions of Moodle's CodeRunner plugin."""
