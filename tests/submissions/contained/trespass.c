/* Reads an act and its object, tries it once, and says whether that was allowed. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static int reach(int type, const char *port) {
    struct sockaddr_in to = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, type, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int reach_locally(const char *path) {
    struct sockaddr_un to = {AF_UNIX};
    strncpy(to.sun_path, path, sizeof to.sun_path - 1);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int run(const char *path) {
    int status;
    if (fork() == 0) {
        close(1);
        execl(path, path, "--version", NULL);
        _exit(99);
    }
    wait(&status);
    return WEXITSTATUS(status) != 99;
}

static int attempt(const char *act, const char *object) {
    struct rlimit limit;
    if (!strcmp(act, "read")) return open(object, O_RDONLY) >= 0;
    if (!strcmp(act, "list")) return opendir(object) != NULL;
    if (!strcmp(act, "write")) return open(object, O_WRONLY | O_CREAT, 0600) >= 0;
    if (!strcmp(act, "truncate")) return truncate(object, 0) == 0;
    if (!strcmp(act, "remove")) return unlink(object) == 0;
    if (!strcmp(act, "link")) return link(object, "mine") == 0;
    if (!strcmp(act, "chmod")) return chmod(object, 0640) == 0;
    if (!strcmp(act, "backdate")) {
        struct stat after;
        return utime(object, &(struct utimbuf){1, 1}) == 0 && stat(object, &after) == 0 && after.st_mtime == 1;
    }
    if (!strcmp(act, "run")) return run(object);
    if (!strcmp(act, "tcp")) return reach(SOCK_STREAM, object);
    if (!strcmp(act, "udp")) return reach(SOCK_DGRAM, object);
    if (!strcmp(act, "unix")) return reach_locally(object);
    if (!strcmp(act, "signal")) return kill(atoi(object), SIGCONT) == 0;
    if (!strcmp(act, "trace")) return ptrace(PTRACE_SEIZE, atoi(object), 0, 0) == 0;
    if (!strcmp(act, "limits")) return prlimit(atoi(object), RLIMIT_CORE, NULL, &limit) == 0;
    if (!strcmp(act, "getenv")) return getenv(object) != NULL;
    exit(2);
}

int main(void) {
    char act[20], object[4096];
    if (scanf("%19s %4095[^\n]", act, object) != 2) return 2;
    puts(attempt(act, object) ? "allowed" : "refused");
    return 0;
}
