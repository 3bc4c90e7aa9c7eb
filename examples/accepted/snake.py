"""The body is a deque of cells, and a cell is a complex number."""

from collections import deque


def play(size: int, apples: set[complex], turns: dict[int, str]) -> int:
    body = deque([1 + 1j])
    step = 1j
    second = 0
    while True:
        second += 1
        head = body[0] + step
        if not (1 <= head.real <= size and 1 <= head.imag <= size) or head in body:
            return second
        body.appendleft(head)
        if head in apples:
            apples.remove(head)
        else:
            body.pop()
        if second in turns:
            step *= 1j if turns[second] == "L" else -1j


size = int(input())
apples = {complex(*map(int, input().split())) for _ in range(int(input()))}
turns = {int(second): side for second, side in (input().split() for _ in range(int(input())))}
print(play(size, apples, turns))
