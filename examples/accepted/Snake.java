import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** The board is a grid with a border of walls, and a cell is one index into it. */
public class Snake {
    enum Square { WALL, EMPTY, APPLE, BODY }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int size = input.nextInt(), width = size + 2;
        Square[] board = new Square[width * width];
        for (int cell = 0; cell < board.length; cell++) {
            boolean isBorder = cell / width % (size + 1) == 0 || cell % width % (size + 1) == 0;
            board[cell] = isBorder ? Square.WALL : Square.EMPTY;
        }
        for (int left = input.nextInt(); left > 0; left--) board[input.nextInt() * width + input.nextInt()] = Square.APPLE;
        Map<Integer, Integer> turns = new HashMap<>();
        for (int left = input.nextInt(); left > 0; left--) turns.put(input.nextInt(), input.next().equals("D") ? 1 : 3);

        int[] steps = {1, width, -1, -width};
        ArrayDeque<Integer> body = new ArrayDeque<>();
        int head = width + 1, heading = 0, second = 0;
        do {
            if (second > 0 && board[head] == Square.EMPTY) board[body.removeLast()] = Square.EMPTY;
            board[head] = Square.BODY;
            body.addFirst(head);
            heading = (heading + turns.getOrDefault(second++, 0)) % 4;
            head += steps[heading];
        } while (board[head] == Square.EMPTY || board[head] == Square.APPLE);
        System.out.println(second);
    }
}
