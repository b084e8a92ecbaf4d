"""The pretrained vision network whose layers describe an image: SigLIP 2's image encoder, in ONNX Runtime."""
