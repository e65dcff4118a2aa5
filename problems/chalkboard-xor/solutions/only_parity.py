"""Wrong: forgets that Alice also wins an odd count when the XOR is 0 from the start."""

print("true" if int(input()) % 2 == 0 else "false")
