"""What a grammar says of its families of words, and the dictionary that inflects them."""
