// Learns a heater's current, saves what it learned, loads it as after a reboot, and meets a fault.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "learnlet.h"

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

static uint32_t memory[LEARNLET_DETECTOR_WORDS(LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS)];
static learnlet_detector detector;
// A product writes this to flash.
static uint32_t saved[LEARNLET_SAVE_WORDS(1, LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS)];

static void check(learnlet_status status) {
    if (status != LEARNLET_OK) {
        printf("learnlet error %" PRId32 "\n", status);
        exit(EXIT_FAILURE);
    }
}

// Off or on, with some noise. For ten rows, one of its two elements fails.
static int32_t read_current(int row) {
    int32_t on = row > 2850 && row <= 2860 ? 450 : 900;
    return row / 50 % 2 * on + rand() % 8 + rand() % 8;
}

// Goes on from the saved model if there is one, and starts training if not.
static void boot(void) {
    if (learnlet_detector_load(&detector, memory, LENGTH(memory), saved, LENGTH(saved), 0) ==
        LEARNLET_OK) {
        check(learnlet_detector_restart(&detector));
        puts("restored");
    } else {
        learnlet_config config;
        check(learnlet_default_config(&config));
        check(learnlet_detector_init(&detector, memory, LENGTH(memory), &config,
                                     LEARNLET_DEFAULT_BINS));
        puts("training");
    }
}

static void watch(int first_row, int last_row) {
    for (int row = first_row; row <= last_row; row++) {
        int32_t reading = read_current(row);
        learnlet_verdict verdict;
        check(learnlet_detector_push(&detector, reading, &verdict));
        if (verdict.raised) {
            printf("ALARM row=%d reading=%" PRId32 " views=%d\n", row, reading, verdict.reasons);
        }
    }
}

int main(void) {
    size_t words;
    boot();
    watch(1, 2500);
    check(learnlet_detector_save(&detector, 1, saved, LENGTH(saved), &words));
    boot();
    watch(2501, 2860);
    return EXIT_SUCCESS;
}
