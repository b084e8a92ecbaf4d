"""The dimensions of the image encoder, a ViT-B/16."""

PATCH = 16
WIDTH = 768
HEADS = 12
LAYERS = 12
TRAINED_GRID = 14  # patches on a side of the images that it was trained on
