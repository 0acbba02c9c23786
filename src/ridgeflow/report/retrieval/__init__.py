"""The report of the retrieval study, beside Leung and Leung's published figures."""
