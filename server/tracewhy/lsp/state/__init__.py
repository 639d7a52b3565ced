"""What the server knows: the editor's folders and buffers, and the explanations that are tied to them."""
