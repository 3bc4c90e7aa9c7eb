/* Too slow: to find the body, it walks the whole path again from the start for each of its cells. */
#include <stdio.h>

static int apple[102 * 102];
static volatile char turn[20000];

/* Where the head is after so many seconds. */
static int head_at(int seconds) {
    static const int steps[] = {1, 102, -1, -102};
    int cell = 103, heading = 0;
    for (int second = 1; second <= seconds; second++) {
        cell += steps[heading];
        if (turn[second]) heading = (heading + (turn[second] == 'D' ? 1 : 3)) % 4;
    }
    return cell;
}

int main(void) {
    int n, count, first, second, length = 1;
    char side;
    if (scanf("%d %d", &n, &count) != 2) return 1;
    while (count-- && scanf("%d %d", &first, &second) == 2) apple[first * 102 + second] = 1;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d %c", &second, &side) == 2) turn[second] = side;
    for (second = 1;; second++) {
        int head = head_at(second), is_over = head / 102 % (n + 1) == 0 || head % 102 % (n + 1) == 0;
        for (int age = 1; age <= length; age++) is_over |= head_at(second - age) == head;
        if (is_over) break;
        length += apple[head];
        apple[head] = 0;
    }
    printf("%d\n", second);
    return 0;
}
