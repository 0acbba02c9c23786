"""Reading images and bringing them to 500 dpi."""
