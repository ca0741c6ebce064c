"""Schools, people, passwords, logins and API tokens."""
