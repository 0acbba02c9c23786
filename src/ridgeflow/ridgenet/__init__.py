"""The convolutional network that ships trained, and how it is trained."""
