def hog(reading, context):
    """A layer that wants more memory than a worker may have."""
    return [reading, bytearray(2 << 30)]
