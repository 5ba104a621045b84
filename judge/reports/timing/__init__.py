"""What `judge time` found: for the terminal, as JSON, and as a page."""
