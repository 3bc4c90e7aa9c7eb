/* Makes a program a fork server when its standard input is a socket; see process/unix/protocol.rs.
 *
 * It runs before any constructor. A solution may define globals named `read` or `time`, so it makes
 * its own system calls, and it leaves the heap and the stack as a cold start finds them. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#ifndef __GLIBC__
#error "only glibc is known to run .preinit_array and to export __fork"
#endif

/* Unlike the bare system call, this tells the C library the child's new thread id. */
extern int __fork(void);

static inline long call(long number, long first, long second, long third, long fourth, long fifth) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = fourth, r8 __asm__("r8") = fifth;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third, x3 __asm__("x3") = fourth, x4 __asm__("x4") = fifth;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    return x0;
#else
#error "no system calls are written for this processor"
#endif
}

static struct {
    int length, status;
    struct iovec part;
    struct msghdr request;
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(3 * sizeof(int))];
    } control;
    siginfo_t ending;
    struct rusage usage;
    long reply[4];
} state;

/* A run whose arguments are longer than this starts cold. */
static char words[4096];

/* The three descriptors of the next run, or null when the runner has gone. */
static int *receive(void) {
    state.part.iov_base = &state.length;
    state.part.iov_len = sizeof state.length;
    state.request.msg_iov = &state.part;
    state.request.msg_iovlen = 1;
    state.request.msg_control = &state.control;
    state.request.msg_controllen = sizeof state.control;
    if (call(SYS_recvmsg, 0, (long)&state.request, 0, 0, 0) <= 0) return 0;
    if (state.length && call(SYS_read, 0, (long)words, state.length, 0, 0) != state.length) return 0;
    return state.request.msg_controllen ? (int *)CMSG_DATA(&state.control.header) : 0;
}

static void report(long child) {
    /* Until the child is reaped its id cannot be reused, so the group is surely its own. */
    call(SYS_waitid, P_PID, child, (long)&state.ending, WEXITED | WNOWAIT, 0);
    call(SYS_kill, -child, SIGKILL, 0, 0, 0);
    if (call(SYS_wait4, child, (long)&state.status, 0, (long)&state.usage, 0) < 0) call(SYS_exit, 1, 0, 0, 0, 0);
    state.reply[0] = state.status;
    state.reply[1] = (state.usage.ru_utime.tv_sec + state.usage.ru_stime.tv_sec) * 1000000 +
                     state.usage.ru_utime.tv_usec + state.usage.ru_stime.tv_usec;
    state.reply[2] = state.usage.ru_maxrss * 1024;
    state.reply[3] = call(SYS_wait4, -1, 0, WNOHANG, 0, 0) >= 0;
    call(SYS_write, 0, (long)state.reply, sizeof state.reply, 0, 0);
}

/* The server was started with as many arguments as each run has, so only their places change. */
static void take_arguments(int count, char **arguments) {
    for (int at = state.length - 1; at >= 0; at--)
        if (at == 0 || words[at - 1] == 0) arguments[--count] = words + at;
}

/* Returns in each child, and at once in a cold start. */
static void serve(int count, char **arguments) {
    state.length = sizeof state.status;
    if (call(SYS_getsockopt, 0, SOL_SOCKET, SO_TYPE, (long)&state.status, (long)&state.length) < 0) return;
    for (;;) {
        int *streams = receive();
        long child = streams ? __fork() : -1;
        if (child < 0) call(SYS_exit, 1, 0, 0, 0, 0);
        for (int index = 0; index < 3; index++) {
            if (child == 0) call(SYS_dup3, streams[index], index, 0, 0, 0);
            call(SYS_close, streams[index], 0, 0, 0, 0);
        }
        if (child == 0) break;
        report(child);
    }
    take_arguments(count, arguments);
    call(SYS_setpgid, 0, 0, 0, 0, 0);
}

/* The C library's own would make the file in /tmp, where a confined program cannot write. */
__attribute__((weak)) FILE *tmpfile(void) {
    static char name[] = ".tmpfile";
    long file = call(SYS_openat, AT_FDCWD, (long)name, O_RDWR | O_CREAT | O_EXCL, 0600, 0);
    if (file < 0) return 0;
    call(SYS_unlinkat, AT_FDCWD, (long)name, 0, 0, 0);
    return fdopen((int)file, "w+b");
}

__attribute__((used, section(".preinit_array"))) static void (*const before_constructors)(int, char **) = serve;
