// Bob wins exactly when the halves are level with each ? counted as 4.5.
#include <stdio.h>
#include <string.h>

static char num[100001];

int main(void) {
    if (scanf("%100000s", num) != 1) return 1;
    size_t length = strlen(num);
    long doubled_lead = 0;
    for (size_t i = 0; i < length; i++) {
        int doubled = num[i] == '?' ? 9 : 2 * (num[i] - '0');
        doubled_lead += i < length / 2 ? doubled : -doubled;
    }
    puts(doubled_lead != 0 ? "true" : "false");
    return 0;
}
