"""Results as text, JSON, XML and pages. Reports return what they make, and print nothing."""
