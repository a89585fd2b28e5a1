"""What the page shows, as JSON: a module for each view."""
