"""Card draw: for each bet, `high` or `low`, draws a card from 1 to 13. From 8 up it is high."""

import random

while (bet := input("high, low or stop? ")) != "stop":
    card = random.randint(1, 13)
    print(f"Card: {card}")
    print("You win." if (card >= 8) == (bet == "high") else "You lose.")
