// Wrong: lets Alice win only when the XOR is 0 from the start.
#include <stdio.h>

int main(void) {
    int count, number, all = 0;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && scanf("%d", &number) == 1) all ^= number;
    puts(all == 0 ? "true" : "false");
    return 0;
}
