"""Finds the enrolled prints most like a query: by our own method, and in `paper/` by Leung & Leung's."""
