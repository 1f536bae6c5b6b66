"""A term's facts, in tables of our own in nbgrader's gradebook, and all that follows from them."""
