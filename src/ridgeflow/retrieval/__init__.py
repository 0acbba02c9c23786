"""Finds the enrolled prints that are most like a query: our own retriever, and in `paper/` Leung & Leung's."""
