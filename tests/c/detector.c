// The default detector, as a subject for costs.c.

#include "learnlet.h"

#ifndef BINS
#define BINS LEARNLET_DEFAULT_BINS
#endif
#define WORDS LEARNLET_DETECTOR_WORDS(LEARNLET_MAX_VIEWS, BINS)

static uint32_t memory[WORDS];
static learnlet_detector detector;
static learnlet_verdict verdict;

void set_up(void) {
    learnlet_config config;
    learnlet_default_config(&config);
    learnlet_detector_init(&detector, memory, WORDS, &config, BINS);
}

int judge(int32_t reading) {
    learnlet_detector_push(&detector, reading, &verdict);
    return verdict.reasons;
}
