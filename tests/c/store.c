// The flash store from C, on a flash whose power fails. It writes a dump to the file in argv[1].

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "learnlet.h"

#define FAILS(error, call) assert(learnlet_##call == LEARNLET_ERROR_##error)
#define WORKS(call) assert(learnlet_##call == LEARNLET_OK)
#define WORDS LEARNLET_DETECTOR_WORDS(LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS)
#define SAVED LEARNLET_SAVE_WORDS(3, LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS)
#define START 0x08040000u
#define PAGE 2048

static uint8_t cells[16 * PAGE];
// The power fails in the write or erasure after this many, and half of its bits change.
static long power = -1;

static int change(uint8_t *to, const uint8_t *from, size_t length) {
    int is_cut = power-- == 0;
    for (size_t i = 0; i < length; i++) {
        int reached = is_cut ? rand() : 0xFF;
        to[i] = (uint8_t)((to[i] & ~reached) | (from[i] & reached));
    }
    return is_cut;
}

static int read_flash(void *is_off, uint32_t address, void *bytes, size_t length) {
    assert(address % 4 == 0 && length % 4 == 0 && length <= 128 && (uintptr_t)bytes % 4 == 0);
    memcpy(bytes, cells + (address - START), length);
    return *(int *)is_off;
}

static int write_flash(void *is_off, uint32_t address, const void *bytes, size_t length) {
    assert(address % 8 == 0 && length % 8 == 0 && address % 256 + length <= 256);
    for (size_t i = 0; i < length; i++) assert(*(int *)is_off || cells[address - START + i] == 0xFF);
    return *(int *)is_off = *(int *)is_off || change(cells + (address - START), bytes, length);
}

static int erase_flash(void *is_off, uint32_t address) {
    uint8_t erased[PAGE];
    memset(erased, 0xFF, PAGE);
    assert(address % PAGE == 0 && address - START < sizeof cells);
    return *(int *)is_off = *(int *)is_off || change(cells + (address - START), erased, PAGE);
}

static int is_off;
static learnlet_flash flash = {read_flash, write_flash, erase_flash, &is_off, START, 0, PAGE, 8, 4};

typedef struct {
    uint32_t memory[3][WORDS];
    learnlet_detector channels[3];
    int64_t moments[LEARNLET_MOMENTS(3)];
    learnlet_verdict verdicts[3];
} group;

static void set_up(group *group, uint16_t views) {
    learnlet_config config;
    WORKS(default_config(&config));
    config.views &= views;
    memset(group, 0, sizeof *group);
    for (int i = 0; i < 3; i++) {
        WORKS(detector_init(&group->channels[i], group->memory[i], WORDS, &config, LEARNLET_DEFAULT_BINS));
        WORKS(detector_keep_score(&group->channels[i], true));
    }
}

// This also shows that the archive links beside the C library's mathematics.
static void push(group *group, int row) {
    int32_t readings[] = {(int32_t)sqrtf((float)(row % 900)), (int32_t)fmod(row * 7, 31), row % 5};
    WORKS(detector_push_row(group->channels, 3, readings, NULL, group->moments, group->verdicts));
}

static void write_model(const group *group, uint32_t *model) {
    size_t written;
    memset(model, 0, SAVED * sizeof *model);
    WORKS(detector_save(group->channels, 3, model, SAVED, &written));
}

int main(int count, char **arguments) {
    static group running, booted;
    static uint32_t old[SAVED], new[SAVED], loaded[SAVED];
    size_t written;

    FAILS(ARGUMENT, store_erase(&flash));
    WORKS(store_length_for(&flash, SAVED, 0, 1, &flash.length));
    assert(flash.length <= sizeof cells);
    set_up(&running, UINT16_MAX);
    FAILS(NOT_A_MODEL, store_load_detectors(&flash, running.channels, 3));
    FAILS(NOT_A_MODEL, store_load(&flash, loaded, SAVED, &written));
    WORKS(store_save_detectors(&flash, running.channels, 3));
    write_model(&running, old);

    int cuts = 0;
    for (int row = 1; row <= 2000; row++) {
        push(&running, row);
        if (row % 10 != 0) continue;
        write_model(&running, new);
        power = row < 2000 ? rand() % 80 : -1;
        learnlet_status status = learnlet_store_save_detectors(&flash, running.channels, 3);
        assert(status == (is_off ? LEARNLET_ERROR_FLASH : LEARNLET_OK));
        cuts += is_off;
        is_off = 0;
        set_up(&booted, UINT16_MAX);
        WORKS(store_load_detectors(&flash, booted.channels, 3));
        write_model(&booted, loaded);
        assert(!memcmp(loaded, new, sizeof new) || (status != LEARNLET_OK && !memcmp(loaded, old, sizeof old)));
        memcpy(old, loaded, sizeof old);
    }
    assert(cuts > 50 && cuts < 190);
    FILE *dump = fopen(arguments[count - 1], "wb");
    assert(dump && fwrite(cells, sizeof cells, 1, dump) == 1 && fclose(dump) == 0);

    // What does not fit is refused, and changes nothing.
    set_up(&booted, LEARNLET_COMPACT_VIEWS);
    write_model(&booted, old);
    FAILS(NO_ROOM, store_load_detectors(&flash, booted.channels, 3));
    FAILS(NO_ROOM, store_load_detectors(&flash, running.channels, 2));
    write_model(&booted, loaded);
    assert(!memcmp(loaded, old, sizeof old));
    FAILS(NO_ROOM, store_load(&flash, loaded, 100, &written));
    FAILS(ARGUMENT, store_save_detectors(&flash, running.channels, 0));
    FAILS(POINTER, store_save_detectors(NULL, running.channels, 3));

    // A model of fewer views goes on in larger detectors as it would have in its own.
    set_up(&running, LEARNLET_VIEW_VALUE);
    for (int row = 0; row < 1500; row++) push(&running, row);
    write_model(&running, new);
    WORKS(store_save(&flash, new, SAVED));
    WORKS(store_load(&flash, loaded, SAVED, &written));
    assert(written > 100 && !memcmp(loaded, new, written * sizeof *new));
    WORKS(store_load_detectors(&flash, booted.channels, 3));
    for (int row = 1500; row < 2000; row++) {
        push(&running, row);
        push(&booted, row);
        assert(running.verdicts[0].score == booted.verdicts[0].score);
    }
    write_model(&running, new);
    write_model(&booted, loaded);
    assert(!memcmp(loaded, new, sizeof new));

    power = -1;
    WORKS(store_erase(&flash));
    FAILS(NOT_A_MODEL, store_load_detectors(&flash, booted.channels, 3));
    flash.erase = NULL;
    FAILS(POINTER, store_save(&flash, new, SAVED));
    return 0;
}
