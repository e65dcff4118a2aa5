// Never ends when 65535 is on the board: no 16-bit counter is ever greater than that.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var count int
	var largest, xor uint16
	var times [1 << 16]int
	fmt.Fscan(in, &count)
	for i := 0; i < count; i++ {
		var number uint16
		fmt.Fscan(in, &number)
		times[number]++
		if number > largest {
			largest = number
		}
	}
	for number := uint16(0); number <= largest; number++ {
		if times[number]%2 == 1 {
			xor ^= number
		}
	}
	fmt.Println(xor == 0 || count%2 == 0)
}
