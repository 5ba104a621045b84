#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *nap(void *unused) { return usleep(10000), unused; }
static int depth(int left) { volatile int one = 1; int below = left ? depth(left - 1) : -1; return below + one; }

int main(void) {
    char action[16];
    fscanf(fopen("/dev/stdin", "r"), "%15s", action);
    if (!strcmp(action, "ordinary")) {
        pthread_t thread;
        FILE *file = tmpfile();
        if (pthread_create(&thread, NULL, nap, NULL) || pthread_join(thread, NULL)) return 1;
        fputs("ok 예", file);
        rewind(file);
        return puts(fgets(action, 16, file)) < 0 || cbrt(action[0]) < 0;
    }
    if (!strcmp(action, "deep")) return printf("%d\n", depth(1000000)) < 0;
    if (!strcmp(action, "crash")) return *(volatile int *)(long)action[0];
    long size = (strcmp(action, "grow") ? 300L : 1024L) << 20;
    volatile char *held = malloc(size);
    for (long at = 0; at < size; at += 4096) held[at] = 1;
}
