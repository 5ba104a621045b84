"""One file for each command. Only this package prints or exits."""
