/* The least that any runner must do, on every core: bare FOLDER [PROGRAM ARGUMENT...]
 *
 * With a program, it starts that on each input, and reads its output and the answer. Without one, it
 * reads both files of each pair. Nothing is compared, and each thread has one buffer.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BUFFER = 1 << 16, MOST_CASES = 1 << 20 };

static int folder, count, next;
static char *names[MOST_CASES], **program;

static void require(int holds) {
    if (!holds) {
        perror("bare");
        exit(1);
    }
}

/* A file gives less than is asked for only at its end, and a pipe only when it gives nothing. */
static void drain(int file, char *buffer, ssize_t enough) {
    require(file >= 0);
    ssize_t length = read(file, buffer, BUFFER);
    require(length > 0);
    while (length >= enough) length = read(file, buffer, BUFFER);
    close(file);
}

static void run(int input, char *buffer) {
    int ends[2], status;
    pid_t child;
    posix_spawn_file_actions_t actions;
    require(pipe2(ends, O_CLOEXEC) == 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
    require(posix_spawn(&child, program[0], &actions, NULL, program, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(input);
    close(ends[1]);
    drain(ends[0], buffer, 1);
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void *work(void *unused) {
    char buffer[BUFFER], answer[300];
    for (int index; (index = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < count;) {
        int input = openat(folder, names[index], O_RDONLY | O_CLOEXEC);
        if (*program) run(input, buffer);
        else drain(input, buffer, BUFFER);
        strcpy(stpcpy(answer, names[index]) - strlen("in"), "out");
        drain(openat(folder, answer, O_RDONLY | O_CLOEXEC), buffer, BUFFER);
    }
    return unused;
}

int main(int argc, char **argv) {
    require(argc > 1);
    program = argv + 2;
    DIR *listing = opendir(argv[1]);
    require(listing != NULL);
    folder = dirfd(listing);
    for (struct dirent *entry; (entry = readdir(listing)) && count < MOST_CASES;) {
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && strcmp(extension, ".in") == 0) names[count++] = strdup(entry->d_name);
    }
    cpu_set_t cores;
    pthread_t threads[CPU_SETSIZE];
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0; core < CPU_COUNT(&cores); core++) pthread_create(&threads[core], NULL, work, NULL);
    for (int core = 0; core < CPU_COUNT(&cores); core++) pthread_join(threads[core], NULL);
    printf("%d cases\n", count);
}
