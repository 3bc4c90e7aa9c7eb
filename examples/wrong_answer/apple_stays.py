"""Wrong: an apple that was eaten is still there when the snake comes back."""

board = range(1, int(input()) + 1)
apples = [input().split() for _ in range(int(input()))]
turns = dict(input().split() for _ in range(int(input())))
row, column, down, right, second = 1, 2, 0, 1, 1
body: list[list[str]] = [["1", "1"]]
while row in board and column in board and [str(row), str(column)] not in body:
    body.append([str(row), str(column)])
    if body[-1] not in apples:
        del body[0]
    if str(second) in turns:
        down, right = (-right, down) if turns[str(second)] == "L" else (right, -down)
    row, column, second = row + down, column + right, second + 1
print(second)
