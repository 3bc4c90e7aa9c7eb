/* A Snake solver into which a test plants mistakes. It shares no code with casecheck's simulation.
 *
 * The test defines PLANTED, which sets some of the variables below. Most say when a mistake applies:
 * 1 up to the last turn, 2 after it, and 3 always.
 */
#include <stdio.h>
#include <stdlib.h>

static int apple_stays, tail_first, meal_unmarked, new_tail_unmarked, no_body, tail_stays, meal_skips_turn;
static int wide_board, narrow_board, no_fatal_second, extra_second, no_body_second;
static int start_unmarked, transposed, apples_from_one, late_turns, unwrapped, turns_run_out;
/* A limit allows `room`. Past it the solver crashes, prints too little or prints nothing, for 0, 1 or 2. */
static int few_seconds, few_seconds_past_area, few_cells, room, past_room_prints;

static int apple[104][104], body[104][104], row[20000], column[20000], turn_time[101];
static char turn_side[101];

static void give_up(int second) {
    if (past_room_prints == 0) abort();
    if (past_room_prints == 1) printf("%d\n", second - 1);
    exit(0);
}

int main(void) {
    PLANTED;
    int size, apples, turns;
    scanf("%d %d", &size, &apples);
    while (apples--) {
        int r, c;
        scanf("%d %d", transposed ? &c : &r, transposed ? &r : &c);
        if (apples_from_one && (++r > size || ++c > size)) abort();
        apple[r][c] = 1;
    }
    scanf("%d", &turns);
    for (int i = 0; i < turns; i++) scanf("%d %c", &turn_time[i], &turn_side[i]);

    int head = 0, tail = 0, heading = 0, next = 0, must_mark = 0;
    row[0] = column[0] = 1;
    body[1][1] = !start_unmarked;
    for (int second = 1;; second++) {
        int now = next < turns ? 1 : 2;
        if ((few_seconds & now && second > room) || (few_seconds_past_area & now && second > size * size + room))
            give_up(second);
        if (unwrapped && (heading > 3 || heading < -4)) abort();
        int r = row[head] + (int[]){0, 1, 0, -1}[heading & 3], c = column[head] + (int[]){1, 0, -1, 0}[heading & 3];
        int far = size + !!(wide_board & now) - !!(narrow_board & now);
        int hits_wall = r < 1 || c < 1 || r > far || c > far;
        int is_tail = r == row[tail] && c == column[tail];
        int is_overlooked = no_body & now || (is_tail && (tail_first & now || must_mark));
        int hits_body = !hits_wall && body[r][c] && !is_overlooked;
        if (hits_wall || hits_body) {
            printf("%d\n", second + !!(extra_second & now) - !!(no_fatal_second & now) - (hits_body && no_body_second & now));
            return 0;
        }
        int eats = apple[r][c];
        if (!(apple_stays & now)) apple[r][c] = 0;
        must_mark = eats && new_tail_unmarked & now;
        if (!eats && !(tail_stays & now)) body[row[tail]][column[tail]] = 0, tail++;
        head++, row[head] = r, column[head] = c;
        body[r][c] = !(eats && meal_unmarked & now);
        if (few_cells && head - tail + 1 > room) abort();
        if (next == turns && turns_run_out) abort();
        if (next < turns && turn_time[next] + late_turns == second) {
            if (!(eats && meal_skips_turn)) heading += turn_side[next] == 'D' ? 1 : -1;
            next++;
        }
    }
}
