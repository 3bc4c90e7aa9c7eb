// Wrong: the tail leaves its cell before the head is checked, so the snake never hits its tail.
#include <cstdio>
#include <queue>

enum Square { EMPTY, APPLE, BODY };
Square board[102][102];
char turns[20000];

int main() {
    int n, k, l, x, y;
    scanf("%d %d", &n, &k);
    while (k-- && scanf("%d %d", &y, &x)) board[y][x] = APPLE;
    scanf("%d", &l);
    while (l-- && scanf("%d", &x)) scanf(" %c", &turns[x]);

    const int dy[] = {0, 1, 0, -1}, dx[] = {1, 0, -1, 0};
    std::queue<Square *> body({&board[1][1]});
    int second = 0, heading = 0;
    for (y = x = 1; y >= 1 && y <= n && x >= 1 && x <= n && board[y][x] != BODY;) {
        board[y][x] = BODY;
        if (turns[second]) heading = (heading + (turns[second] == 'D' ? 1 : 3)) % 4;
        second++, y += dy[heading], x += dx[heading];
        body.push(&board[y][x]);
        if (board[y][x] != APPLE) *body.front() = EMPTY, body.pop();
    }
    printf("%d\n", second);
}
