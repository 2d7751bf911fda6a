"""Work for CPython that needs only the modules built into it. The argument names the part."""

import re
import sys
from collections import Counter, deque


class Node:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None

    def add(self, key):
        side = "left" if key < self.key else "right"
        child = getattr(self, side)
        if child is None:
            setattr(self, side, Node(key))
        else:
            child.add(key)

    def __iter__(self):
        yield from self.left or ()
        yield self.key
        yield from self.right or ()


def noise(count):
    state = 1
    for _ in range(count):
        state = (state * 1664525 + 1013904223) % 2**32
        yield state >> 8


def objects():
    root = Node(2**23)
    for key in noise(100_000):
        root.add(key)
    recent = deque(maxlen=50)
    for key in root:
        recent.append({"key": key, "pair": (key % 7, str(key))})
    return sorted(recent, key=lambda item: item["pair"])[:3]


def text():
    source = " ".join(f"{value:x}-{value % 977}" for value in noise(200_000))
    counts = Counter(re.findall(r"[a-f]+\d", source))
    swapped = re.sub(r"(\w+)-(\w+)", r"\2:\1", source).title().split()
    return counts.most_common(5), len("".join(sorted(swapped)).encode("utf-16"))


def numbers():
    inside = 0
    for row in range(-120, 120):
        for column in range(-200, 60):
            x = y = 0.0
            for _ in range(100):
                x, y = x * x - y * y + column / 100, 2 * x * y + row / 100
                if x * x + y * y > 4:
                    break
            else:
                inside += 1
    product = 1
    for factor in range(1, 12_000):
        product *= factor
    return inside, pow(3, product % 10**900, 10**1000 + 453) % 10**20


print(globals()[sys.argv[1]]())
