/* The body is an array in a struct, head first. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int row, column;
} Cell;

typedef struct {
    Cell body[102];
    int length;
} Snake;

static bool apple[101][101];
static char turn[10002];

static bool covers(const Snake *snake, Cell cell) {
    for (int i = 0; i < snake->length; i++)
        if (snake->body[i].row == cell.row && snake->body[i].column == cell.column) return true;
    return false;
}

int main(void) {
    int size, count, row, column, second;
    char letter;
    if (scanf("%d %d", &size, &count) != 2) return 1;
    while (count-- && scanf("%d %d", &row, &column) == 2) apple[row][column] = true;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d %c", &second, &letter) == 2) turn[second] = letter;

    Snake snake = {{{1, 1}}, 1};
    Cell step = {0, 1};
    for (second = 1;; second++) {
        Cell head = {snake.body[0].row + step.row, snake.body[0].column + step.column};
        if (head.row < 1 || head.row > size || head.column < 1 || head.column > size || covers(&snake, head)) break;
        memmove(snake.body + 1, snake.body, snake.length * sizeof(Cell));
        snake.body[0] = head;
        snake.length += apple[head.row][head.column];
        apple[head.row][head.column] = false;
        if (turn[second] == 'L') step = (Cell){-step.column, step.row};
        if (turn[second] == 'D') step = (Cell){step.column, -step.row};
    }
    printf("%d\n", second);
    return 0;
}
