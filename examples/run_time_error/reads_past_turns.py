"""Wrong: it looks at the next turn even when none is left."""

n = int(input())
apples = {tuple(map(int, input().split())) for _ in range(int(input()))}
turns = [input().split() for _ in range(int(input()))]
steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
snake: list[tuple[int, int]] = [(1, 1)]
heading = 0
for second in range(1, 20_000):
    head = (snake[-1][0] + steps[heading][0], snake[-1][1] + steps[heading][1])
    if min(head) < 1 or max(head) > n or head in snake:
        print(second)
        break
    snake = [*snake[head not in apples :], head]
    apples.discard(head)
    if int(turns[0][0]) == second:
        heading = (heading + (1 if turns.pop(0)[1] == "D" else -1)) % 4
