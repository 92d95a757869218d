/* Reads what to use too much of, does so within bounds, and says "done" if it is let. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MB (1 << 20)

static void spin(void) {
    for (volatile unsigned long n = 0;; n++) {}
}

static void ring(int signal) { _exit(signal); }

/* Leaves a process behind that has done all it can to get away. */
static void leave_daemon(void) {
    if (fork() != 0) return;
    setsid();
    if (fork() != 0) _exit(0);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    alarm(60);
    pause();
    _exit(0);
}

int main(void) {
    static char block[MB];
    char what[20];
    alarm(60);
    if (scanf("%19s", what) != 1) return 2;
    if (!strcmp(what, "cpu")) spin();
    if (!strcmp(what, "orphan-cpu")) {
        if (fork() == 0) {
            if (fork() == 0) alarm(60), spin();
            _exit(0);
        }
        pause();
    }
    if (!strcmp(what, "pause")) pause();
    if (!strcmp(what, "sleeps"))
        for (;;) sleep(1);
    if (!strcmp(what, "output"))
        for (int n = 0; n < 20000000; n++) puts("again and again");
    if (!strcmp(what, "memory"))
        for (int n = 0; n < 300; n++) memset(malloc(MB), 1, MB);
    if (!strcmp(what, "processes"))
        for (int n = 0; n < 100; n++)
            if (fork() == 0) alarm(60), pause();
    if (!strcmp(what, "file")) {
        FILE *file = fopen("big", "w");
        for (int n = 0; n < 20; n++) fwrite(block, 1, MB, file);
    }
    if (!strcmp(what, "files"))
        for (char name[] = "a"; name[0] < 'u'; name[0]++) fwrite(block, 1, MB, fopen(name, "w"));
    if (!strcmp(what, "locked")) system("mkdir -p a/b/c && touch a/b/c/d && chmod 0 a/b/c a/b a");
    if (!strcmp(what, "daemon")) leave_daemon();
    if (!strcmp(what, "linger")) {
        leave_daemon();
        signal(SIGHUP, SIG_IGN);
        signal(SIGALRM, ring);
        pause();
    }
    puts("done");
    return 0;
}
