/* The least that running cases can cost: one bare spawn for each, with its input piped in and its output read.
   Usage: floor PROGRAM INPUT...   Prints the seconds that all of them took. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    static char output[1 << 16];
    double start = now();
    for (int i = 2; i < argc; i++) {
        int in[2], out[2];
        pid_t child;
        posix_spawn_file_actions_t actions;
        if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || write(in[1], argv[i], strlen(argv[i])) < 0) return 1;
        close(in[1]);
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, in[0], 0);
        posix_spawn_file_actions_adddup2(&actions, out[1], 1);
        if (posix_spawn(&child, argv[1], &actions, NULL, (char *[]){argv[1], NULL}, (char *[]){NULL})) return 1;
        posix_spawn_file_actions_destroy(&actions);
        close(in[0]);
        close(out[1]);
        while (read(out[0], output, sizeof output) > 0) {}
        close(out[0]);
        waitpid(child, NULL, 0);
    }
    printf("%f\n", now() - start);
    return 0;
}
