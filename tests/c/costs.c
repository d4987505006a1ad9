// Counts the instructions and the stack of `judge` on each reading of the file READINGS, as
// firmware-example/src/measure.rs does for Rust, and lists the rows that it finds abnormal.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The subject, which is linked in.
void set_up(void);
int judge(int32_t reading); // not 0 for an alarm

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define PAINT 0xC0FFEE55u
#define PAINTED_WORDS 256

#if __ARM_ARCH == 6
#define TICKS_A_MICROSECOND 16
static void start_clock(void) {
    REGISTER(0x40008508) = 3; // TIMER0: 32 bits, no prescaler, start
    REGISTER(0x40008510) = 0;
    REGISTER(0x40008000) = 1;
}
#define TICKS() (REGISTER(0x40008040) = 1, REGISTER(0x40008540))
#else
#define TICKS_A_MICROSECOND 25
static void start_clock(void) {
    REGISTER(0x40000008) = UINT32_MAX; // TIMER0: reload, enable
    REGISTER(0x40000000) = 1;
}
#define TICKS() (~REGISTER(0x40000004))
#endif

static int alarmed;
static unsigned long stack;

static int nothing(int32_t reading) { return reading; }

__attribute__((noipa)) static uint32_t instructions(int (*work)(int32_t), int32_t reading) {
    volatile uint32_t *top, *word;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (word = top - PAINTED_WORDS; word < top; word++) *word = PAINT;

    uint32_t start = TICKS();
    alarmed = work(reading);
    uint64_t ticks = (uint32_t)(TICKS() - start);

    for (word = top - PAINTED_WORDS; word < top && *word == PAINT; word++) {}
    if (4ul * (top - word) > stack) stack = 4ul * (top - word);
    return (ticks * 1000 + 64 * TICKS_A_MICROSECOND) / (128 * TICKS_A_MICROSECOND);
}

void initialise_monitor_handles(void);

int main(void) {
    initialise_monitor_handles();
    FILE *file = fopen(READINGS, "r");
    if (!file) return EXIT_FAILURE;
    start_clock();
    set_up();
    unsigned long idle = instructions(nothing, 0), rows = 0, total = 0, worst = 0;
    for (char line[16]; fgets(line, sizeof line, file);) {
        unsigned long count = instructions(judge, atol(line)) - idle;
        rows++;
        total += count;
        if (count > worst) worst = count;
        if (alarmed) printf("row=%lu\n", rows);
    }
    printf("mean=%lu worst=%lu stack=%lu\n", (total + rows - 1) / rows, worst, stack);
    return fflush(stdout);
}
