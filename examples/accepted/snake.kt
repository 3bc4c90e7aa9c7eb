// The body is a deque of cells.
data class Cell(val row: Int, val column: Int)

fun readPairs(): List<List<String>> = List(readln().trim().toInt()) { readln().trim().split(" ") }

fun main() {
    val board: IntRange = 1..readln().trim().toInt()
    val apples: MutableSet<Cell> = readPairs().map { (row, column) -> Cell(row.toInt(), column.toInt()) }.toMutableSet()
    val turns: Map<Int, String> = readPairs().associate { (second, side) -> second.toInt() to side }
    val body = ArrayDeque(listOf(Cell(1, 1)))
    var step = Cell(0, 1)
    for (second in generateSequence(1) { it + 1 }) {
        val head = Cell(body.first().row + step.row, body.first().column + step.column)
        if (head.row !in board || head.column !in board || head in body) return println(second)
        body.addFirst(head)
        if (!apples.remove(head)) body.removeLast()
        when (turns[second]) {
            "L" -> step = Cell(-step.column, step.row)
            "D" -> step = Cell(step.column, -step.row)
        }
    }
}
