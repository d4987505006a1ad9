// Learns a heater's current, saves what it learned, loads it as after a reboot, and meets a fault.

#include "learnlet.h"

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

// From startup.c.
void print(const char *text);
void stop(int status);

static uint32_t memory[LEARNLET_DETECTOR_WORDS(LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS)];
static learnlet_detector detector;

// RAM stands in for flash here. In a product, these three call its driver.
#define PAGE 1024
static uint8_t cells[9 * PAGE];

static int read_flash(void *context, uint32_t address, void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) ((uint8_t *)bytes)[i] = ((uint8_t *)context)[address + i];
    return 0;
}

static int write_flash(void *context, uint32_t address, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) ((uint8_t *)context)[address + i] &= ((const uint8_t *)bytes)[i];
    return 0;
}

static int erase_flash(void *context, uint32_t address) {
    for (size_t i = 0; i < PAGE; i++) ((uint8_t *)context)[address + i] = 0xFF;
    return 0;
}

static const learnlet_flash flash = {
    .read = read_flash, .write = write_flash, .erase = erase_flash, .context = cells,
    .start = 0, .length = sizeof cells, .page_bytes = PAGE, .write_bytes = 4,
};

static void print_number(const char *label, uint32_t number) {
    char digits[11], *first = &digits[10];
    *first = '\0';
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    print(label);
    print(first);
}

static void check(learnlet_status status) {
    if (status != LEARNLET_OK) {
        print_number("learnlet error -", (uint32_t)-status);
        stop(1);
    }
}

// Off or on, with some noise. For ten rows, one of its two elements fails.
static int32_t read_current(int row) {
    static uint32_t random = 1;
    random = random * 1664525 + 1013904223;
    int32_t on = row > 2850 && row <= 2860 ? 450 : 900;
    return row / 50 % 2 * on + (int32_t)((random >> 29) + (random >> 26 & 7));
}

// Goes on from the saved model if there is one, and starts training if not.
static void boot(void) {
    learnlet_config config;
    check(learnlet_default_config(&config));
    check(learnlet_detector_init(&detector, memory, LENGTH(memory), &config, LEARNLET_DEFAULT_BINS));
    learnlet_status loaded = learnlet_store_load_detectors(&flash, &detector, 1);
    if (loaded == LEARNLET_ERROR_NOT_A_MODEL) {
        print("training\n");
    } else {
        check(loaded);
        check(learnlet_detector_restart(&detector));
        print("restored\n");
    }
}

static void watch(int first_row, int last_row) {
    for (int row = first_row; row <= last_row; row++) {
        int32_t reading = read_current(row);
        learnlet_verdict verdict;
        check(learnlet_detector_push(&detector, reading, &verdict));
        if (verdict.raised) {
            print_number("ALARM row=", (uint32_t)row);
            print_number(" reading=", (uint32_t)reading);
            print_number(" views=", verdict.reasons);
            print("\n");
        }
    }
}

int main(void) {
    boot();
    watch(1, 2500);
    check(learnlet_store_save_detectors(&flash, &detector, 1));
    boot();
    watch(2501, 2860);
    return 0;
}
