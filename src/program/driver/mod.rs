//! What surrounds a pasted function to make it a program.
