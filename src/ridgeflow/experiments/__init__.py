"""The retrieval study: Leung and Leung's experiments, from galleries to each query's rank."""
