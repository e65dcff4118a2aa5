/* Linked into C and C++ programs. It does nothing unless a search asks for it: then the process
 * stops here, before any of the program's own code, and forks a copy for each input.
 *
 * It uses only reserved names, since a solution may well have its own `read` or `fork`.
 * Descriptor 3 carries one byte for each request, and a wait status for each reply. */
#include <limits.h>

#ifdef __GLIBC__
extern char **__environ;
extern int __fork(void), __close(int), __waitpid(int, int *, int);
extern long __read(int, void *, unsigned long), __write(int, const void *, unsigned long);
extern void _exit(int);

static int asked_for(void) {
    for (char **entry = __environ; entry && *entry; entry++) {
        const char *wanted = "TRIBUNAL_FORK_SERVER=1", *found = *entry;
        while (*wanted && *wanted == *found) wanted++, found++;
        if (!*wanted) return 1;
    }
    return 0;
}

__attribute__((constructor(101))) static void serve(void) {
    int status = 0;
    char request;
    if (!asked_for()) return;
    while (__write(3, &status, sizeof status) == sizeof status && __read(3, &request, 1) == 1) {
        int child = __fork();
        if (child == 0) {
            __close(3);
            return;
        }
        if (child < 0 || __waitpid(child, &status, 0) < 0) break;
    }
    _exit(0);
}
#endif
