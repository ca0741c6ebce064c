"""The Python libraries that an admin allows students' programs to import."""
