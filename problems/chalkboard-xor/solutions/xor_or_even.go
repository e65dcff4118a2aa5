// Alice wins at once on an XOR of 0, and otherwise exactly when the count is even.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var count, xor int
	fmt.Fscan(in, &count)
	for i := 0; i < count; i++ {
		var number int
		fmt.Fscan(in, &number)
		xor ^= number
	}
	fmt.Println(xor == 0 || count%2 == 0)
}
