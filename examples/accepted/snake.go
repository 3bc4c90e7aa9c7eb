// The body is a slice, tail first.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type cell struct{ row, column int }

func main() {
	input := bufio.NewReader(os.Stdin)
	var size, count int
	apples, turns := map[cell]bool{}, map[int]string{}
	for fmt.Fscan(input, &size, &count); count > 0; count-- {
		var apple cell
		fmt.Fscan(input, &apple.row, &apple.column)
		apples[apple] = true
	}
	for fmt.Fscan(input, &count); count > 0; count-- {
		var second int
		var side string
		fmt.Fscan(input, &second, &side)
		turns[second] = side
	}

	head, step := cell{1, 1}, cell{0, 1}
	body, taken := []cell{head}, map[cell]bool{head: true}
	for second := 1; ; second++ {
		head = cell{head.row + step.row, head.column + step.column}
		if head.row < 1 || head.row > size || head.column < 1 || head.column > size || taken[head] {
			fmt.Println(second)
			return
		}
		body, taken[head] = append(body, head), true
		if !apples[head] {
			taken[body[0]], body = false, body[1:]
		}
		delete(apples, head)
		switch turns[second] {
		case "L":
			step = cell{-step.column, step.row}
		case "D":
			step = cell{step.column, -step.row}
		}
	}
}
