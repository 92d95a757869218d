/* Linked into every C and C++ program that the harness builds. It shows what was printed before a crash or a
   hang, and fixes the clock and the entropy when a run asks for that.

   A beginner's program may define any short name, such as `time`, `kill` or `raise`. So every public function
   here is weak, and system calls are made through `syscall`. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

/* The results of calling a function with examples. The harness types the number of the series to call. */

int harness_series(void) {
    static int series = -1;
    if (series < 0 && getenv("HARNESS_CALLS") && scanf("%d", &series) == 1) getchar();
    return series;
}
void harness_text(const char *text) { printf("\1returned\1%s\1returned\1", text ? text : "(null)"), fflush(stdout); }
void harness_number(long double number) { printf("\1returned\1%.21Lg\1returned\1", number), fflush(stdout); }
void harness_done(void) { _Exit(0); }

/* Output that is still in a buffer. The harness sends SIGXCPU before it stops a program that hangs. */

#ifdef __linux__
extern char cpp_cout __asm__("_ZSt4cout") WEAK;
extern void cpp_flush(void *) __asm__("_ZNSo5flushEv") WEAK;
#endif

static void flush_and_end(int number) {
#ifdef __linux__
    fflush_unlocked(stdout);
    if (&cpp_cout && cpp_flush && *(void **)&cpp_cout) cpp_flush(&cpp_cout);
    if (number == SIGXCPU) _Exit(128 + number);
    syscall(SYS_kill, syscall(SYS_getpid), number);
#else
    fflush(stdout);
    raise(number);
#endif
}

__attribute__((constructor)) static void catch_last_signals(void) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
    struct sigaction action = {.sa_handler = flush_and_end, .sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK}, old;
    stack_t stack;
    /* The handler needs a stack of its own when the program has overflowed the usual one. */
    if (sigaltstack(0, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){.ss_size = 1 << 17};
        stack.ss_sp = mmap(0, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, 0);
    }
    /* The sanitizers have handlers of their own, which stay. */
    for (unsigned at = 0; at < sizeof numbers / sizeof *numbers; at++)
        if (sigaction(numbers[at], 0, &old) == 0 && old.sa_handler == SIG_DFL) sigaction(numbers[at], &action, 0);
}

#ifdef __linux__

/* The entropy. */

typedef unsigned long long u64;

/* SplitMix64. */
static u64 mixed(u64 n) {
    n += 0x9e3779b97f4a7c15;
    n = (n ^ n >> 30) * 0xbf58476d1ce4e5b9;
    n = (n ^ n >> 27) * 0x94d049bb133111eb;
    return n ^ n >> 31;
}

static u64 entropy;

static int is_fixed(void) {
    static int known, fixed;
    if (!known) {
        const char *text = getenv("HARNESS_ENTROPY");
        known = 1, fixed = text != 0;
        entropy = text ? mixed(strtoull(text, 0, 16)) : 0;
    }
    return fixed;
}

WEAK ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    static u64 drawn;
    if (!is_fixed()) return syscall(SYS_getrandom, buffer, size, flags);
    for (size_t at = 0; at < size; at++) ((unsigned char *)buffer)[at] = mixed(entropy + ++drawn);
    return size;
}
WEAK int getentropy(void *buffer, size_t size) { return getrandom(buffer, size, 0) == (ssize_t)size ? 0 : -1; }

static unsigned draw(void) {
    unsigned number = 0;
    getrandom(&number, sizeof number, 0);
    return number;
}
WEAK unsigned arc4random(void) { return draw(); }
WEAK unsigned arc4random_uniform(unsigned bound) { return bound ? ((u64)draw() << 32 | draw()) % bound : 0; }
/* std::random_device, in GCC's library and in Clang's. */
WEAK unsigned gcc_device(void *) __asm__("_ZNSt13random_device9_M_getvalEv");
WEAK unsigned clang_device(void *) __asm__("_ZNSt3__113random_deviceclEv");
unsigned gcc_device(void *device) { return draw(); }
unsigned clang_device(void *device) { return draw(); }

/* No process has an id as high as the fixed one, so a signal that is sent to it goes nowhere. */
WEAK pid_t getpid(void) {
    pid_t real = syscall(SYS_getpid);
    return is_fixed() && syscall(SYS_getsid, 0) == real ? 5000000 + entropy % 1000000 : real;
}

/* The clock, in nanoseconds. */

#define SECOND 1000000000ull
/* A program that has asked this often is waiting for the clock, which then runs fast. */
#define CALLS_OF_A_WAIT 200

static u64 calls, skipped;

static u64 now(clockid_t clock) {
    int is_wall = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    int is_cpu = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    struct timespec real = {0};
    struct winsize terminal = {0};
    if (++calls > CALLS_OF_A_WAIT) skipped += SECOND / 200;
    if (!is_fixed()) {
        syscall(SYS_clock_gettime, clock, &real);
        return real.tv_sec * SECOND + real.tv_nsec + skipped;
    }
    u64 passed = skipped + calls * 37003;
    if (is_cpu) return entropy % (SECOND / 10) + passed;
    /* A person takes seconds to type a line. The harness counts the lines in the terminal's width in pixels. */
    syscall(SYS_ioctl, 0, TIOCGWINSZ, &terminal);
    passed += terminal.ws_xpixel * 2345678901ull;
    return (is_wall ? 1500000000 * SECOND + entropy % (200000000 * SECOND) : entropy % SECOND) + passed;
}

WEAK int clock_gettime(clockid_t clock, struct timespec *out) {
    u64 moment = now(clock);
    *out = (struct timespec){moment / SECOND, moment % SECOND};
    return 0;
}
WEAK int timespec_get(struct timespec *out, int base) { return clock_gettime(CLOCK_REALTIME, out), base; }
WEAK clock_t clock(void) { return now(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC); }
WEAK int gettimeofday(struct timeval *out, void *zone) {
    u64 moment = now(CLOCK_REALTIME);
    *out = (struct timeval){moment / SECOND, moment % SECOND / 1000};
    return 0;
}
WEAK time_t time(time_t *out) {
    time_t seconds = now(CLOCK_REALTIME) / SECOND;
    return out ? *out = seconds : seconds;
}

/* The calendar shows today's date, whatever the fixed clock says. */
static time_t dated(const time_t *moment) {
    struct timespec real;
    if (!is_fixed() || llabs(*moment - (time_t)(now(CLOCK_REALTIME) / SECOND)) > 3600) return *moment;
    return syscall(SYS_clock_gettime, CLOCK_REALTIME, &real), real.tv_sec;
}
static struct tm calendar;
WEAK struct tm *localtime(const time_t *moment) { return localtime_r(&(time_t){dated(moment)}, &calendar); }
WEAK struct tm *gmtime(const time_t *moment) { return gmtime_r(&(time_t){dated(moment)}, &calendar); }
WEAK char *ctime(const time_t *moment) { return asctime(localtime_r(&(time_t){dated(moment)}, &calendar)); }

/* Sleeps. Where the harness cannot skip them, it asks for that to be done here. */

/* After so many, the program is taken to sleep for ever, and its sleeps take their time. */
#define MOST_SKIPPED 20000
extern char __libc_single_threaded WEAK;

/* Whether no other thread, process or alarm could tell that a sleep was skipped. */
static int is_alone(void) {
    struct sigaction alarm;
    siginfo_t child;
    return &__libc_single_threaded && __libc_single_threaded && syscall(SYS_getsid, 0) == syscall(SYS_getpid) &&
           sigaction(SIGALRM, 0, &alarm) == 0 && alarm.sa_handler == SIG_DFL &&
           syscall(SYS_waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT, 0) < 0;
}

static int rest(const struct timespec *length, struct timespec *left) {
    static int sleeps;
    int skips = getenv("HARNESS_SKIP_SLEEPS") && sleeps++ < MOST_SKIPPED && is_alone();
    if (skips || is_fixed()) skipped += length->tv_sec * SECOND + length->tv_nsec;
    return skips ? 0 : syscall(SYS_nanosleep, length, left);
}
WEAK int nanosleep(const struct timespec *length, struct timespec *left) { return rest(length, left); }
WEAK int usleep(useconds_t micro) { return rest(&(struct timespec){micro / 1000000, micro % 1000000 * 1000}, 0); }
WEAK unsigned sleep(unsigned seconds) {
    struct timespec left = {seconds, 0};
    return rest(&left, &left) ? left.tv_sec : 0;
}

#endif
