"""From images of unknown scale and content to verdicts, with the shipped model or a user's own."""
