/* The least that any judge must do: start a program on each case, uncontained, and compare. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    char *command[] = {words[1], NULL}, *environment[] = {NULL};
    for (int number = 1; count == 3 && number <= atoi(words[2]); number++) {
        char name[64], output[256], answer[256];
        int status, printed = memfd_create("output", MFD_CLOEXEC);
        pid_t child;
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        snprintf(name, sizeof name, "test/%d.in", number);
        posix_spawn_file_actions_addopen(&streams, 0, name, O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&streams, printed, 1);
        if (posix_spawn(&child, command[0], &streams, NULL, command, environment)) return 1;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&streams);
        snprintf(name, sizeof name, "test/%d.out", number);
        int stored = open(name, O_RDONLY);
        ssize_t length = read(stored, answer, sizeof answer);
        if (pread(printed, output, sizeof output, 0) != length || memcmp(output, answer, length)) return 1;
        close(stored), close(printed);
    }
    return 0;
}
