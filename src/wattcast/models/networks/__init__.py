"""Neural networks. PyTorch is imported only when one is trained."""
