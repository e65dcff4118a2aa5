// Wrong: counts the mixed pairs with an odd gap, as if a letter moved one cell at a time.
#include <stdio.h>
#include <string.h>

static char row[100001];

static int a_wins(void) {
    long lead = 0, odd = 0;
    const char *letter = row + strspn(row, ".");
    while (*letter) {
        long gap = (long)strspn(letter + 1, ".");
        const char *partner = letter + 1 + gap;
        if (*partner && *partner != *letter) odd += gap % 2;
        else lead += *letter == 'A' ? gap : -gap;
        letter = *partner ? partner + 1 + strspn(partner + 1, ".") : partner;
    }
    return lead + odd % 2 > 0;
}

int main(void) {
    int rows;
    if (scanf("%d", &rows) != 1) return 1;
    while (rows-- > 0 && scanf("%100000s", row) == 1) puts(a_wins() ? "A" : "B");
    return 0;
}
