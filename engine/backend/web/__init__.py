"""A browser's page as a platform. `page/` holds its HTML and the JavaScript that Python calls."""
