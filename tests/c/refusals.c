// Every misuse that the library can see gets its own error, and changes nothing.

#include <assert.h>
#include <string.h>

#include "learnlet.h"

#define WORDS LEARNLET_DETECTOR_WORDS(2, 9)
#define SAVED LEARNLET_SAVE_WORDS(1, 2, 9)
#define FAILS(error, call) assert(learnlet_##call == LEARNLET_ERROR_##error)
#define WORKS(call) assert(learnlet_##call == LEARNLET_OK)
#define ASKEW(pointer) ((void *)((uintptr_t)(pointer) + 1))

static uint32_t memory[WORDS], before[WORDS], model[SAVED];
static learnlet_detector detector;
static learnlet_rules rules;

int main(void) {
    learnlet_config config;
    learnlet_verdict verdict;
    learnlet_learned learned;
    size_t written;
    bool accepted;

    FAILS(POINTER, default_config(NULL));
    WORKS(default_config(&config));
    config.views = LEARNLET_VIEW_VALUE | LEARNLET_VIEW_RMS | LEARNLET_VIEW_MISSING;
    FAILS(HANDLE, detector_push(&detector, 0, &verdict));
    FAILS(POINTER, detector_init(NULL, memory, WORDS, &config, 9));
    FAILS(POINTER, detector_init(&detector, NULL, WORDS, &config, 9));
    FAILS(POINTER, detector_init(&detector, ASKEW(memory), WORDS, &config, 9));
    FAILS(POINTER, detector_init(&detector, memory, WORDS, NULL, 9));
    FAILS(ARGUMENT, detector_init(&detector, memory, WORDS, &config, LEARNLET_MAX_BINS + 1));
    FAILS(NO_ROOM, detector_init(&detector, memory, WORDS - 1, &config, 9));
    WORKS(detector_init(&detector, memory, WORDS, &config, 9));

    for (int row = 0; row < 2000; row++) WORKS(detector_push(&detector, 500 + row % 7, &verdict));
    WORKS(detector_learned(&detector, LEARNLET_VIEW_VALUE, &learned));
    assert(!learned.training && learned.count >= 1);
    assert(learned.intervals[0].low <= 500 && learned.intervals[0].low > 450);
    FAILS(ARGUMENT, detector_learned(&detector, LEARNLET_VIEW_DRIFT, &learned));

    learnlet_config wider = config;
    wider.views |= LEARNLET_VIEW_DRIFT;
    FAILS(NO_ROOM, detector_reconfigure(&detector, &wider));
    FAILS(POINTER, detector_reconfigure(&detector, NULL));
    WORKS(detector_reconfigure(&detector, &config));
    WORKS(detector_threshold(&detector, 1));
    WORKS(detector_push(&detector, 505, &verdict));
    assert(verdict.raised);
    WORKS(detector_threshold(&detector, UINT32_C(1) << 31));
    memcpy(before, memory, sizeof memory);

    FAILS(POINTER, detector_push(ASKEW(&detector), 0, &verdict));
    FAILS(POINTER, detector_push(&detector, 0, NULL));
    FAILS(NOT_A_MODEL, detector_load(&detector, memory, WORDS, model, SAVED, 0));
    WORKS(detector_save(&detector, 1, model, SAVED, &written));
    const size_t saved = written;
    FAILS(NO_ROOM, detector_save(&detector, 1, model, saved - 1, &written));
    uint32_t piece[7];
    size_t first = 0;
    do {
        WORKS(detector_save_piece(&detector, 1, first, piece, 7, &written));
        assert(memcmp(piece, model + first, written * sizeof *piece) == 0);
        first += written;
    } while (written == 7);
    assert(first == saved);

    int32_t reading = 503;
    FAILS(ARGUMENT, detector_push_row(&detector, 0, &reading, NULL, NULL, &verdict));
    FAILS(POINTER, detector_push_row(&detector, 1, NULL, NULL, NULL, &verdict));
    FAILS(POINTER, detector_push_row(&detector, 1, &reading, NULL, NULL, NULL));
    FAILS(POINTER, detector_push_missing(&detector, NULL));

    FAILS(POINTER, detector_load(&detector, memory, WORDS, ASKEW(model), SAVED, 0));
    FAILS(ARGUMENT, detector_load(&detector, memory, WORDS, model, SAVED, 1));
    FAILS(NO_ROOM, detector_load(&detector, memory, WORDS - 1, model, SAVED, 0));
    FAILS(DAMAGED, detector_load(&detector, memory, WORDS, model, saved - 1, 0));
    FAILS(WRONG_KIND, rules_load(&rules, model, SAVED));
    FAILS(HANDLE, rules_accepts_word(&rules, 0, &accepted));
    FAILS(HANDLE, rules_accepts_word((learnlet_rules *)&detector, 0, &accepted));
    model[9] ^= 1;
    FAILS(DAMAGED, detector_load(&detector, memory, WORDS, model, SAVED, 0));
    model[1] += 2;
    FAILS(NEWER_VERSION, detector_load(&detector, memory, WORDS, model, SAVED, 0));

    assert(memcmp(before, memory, sizeof memory) == 0);
    WORKS(detector_push(&detector, 9000, &verdict));
    assert(verdict.raised && verdict.reasons & LEARNLET_VIEW_VALUE);

    // A fault stays until it is accepted, and a dead sensor is a fault.
    for (int row = 0; row < 3000; row++) WORKS(detector_push(&detector, 700 + row % 7, &verdict));
    assert(verdict.reasons & LEARNLET_VIEW_VALUE);
    WORKS(detector_accept(&detector));
    for (int row = 0; row < 3000; row++) {
        WORKS(detector_push(&detector, 700 + row % 7, &verdict));
        assert(!verdict.reasons);
    }
    for (int row = 0; row < 100; row++) WORKS(detector_push_missing(&detector, &verdict));
    assert(verdict.reasons == LEARNLET_VIEW_MISSING);
    return 0;
}
