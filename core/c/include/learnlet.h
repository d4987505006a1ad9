// learnlet for C. Written by cbindgen: change the Rust source, not this file.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// - Nothing allocates, and there is no global state. The caller owns all memory.
// - Every call returns LEARNLET_OK or a negative error, and one that fails changes nothing.
//   Null and misaligned pointers are refused, and so is a handle that is still zeroed.
// - A handle points into the memory and the model that it was set up with, which must outlive it.
//   Do not copy a handle, or use one from two threads or interrupt levels at once.
// - Lengths are in elements, not bytes. The buffers of one call must not overlap.

#ifndef LEARNLET_H
#define LEARNLET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The length of the uint32_t array that a detector needs, for 1 to LEARNLET_MAX_VIEWS views of
// LEARNLET_MIN_BINS to LEARNLET_MAX_BINS bins. The value is always one of the views.
#define LEARNLET_DETECTOR_WORDS(views, bins)                              \
    (LEARNLET_STATE_WORDS + ((views) > 1 ? LEARNLET_FILTER_WORDS : 0) +   \
     (views) * (LEARNLET_VIEW_WORDS + LEARNLET_BIN_WORDS * (bins)) + ((bins) + 3) / 4)

// The length of the uint32_t array that learnlet_detector_save needs.
#define LEARNLET_SAVE_WORDS(channels, views, bins) \
    (LEARNLET_ENVELOPE_WORDS + (channels) * LEARNLET_DETECTOR_WORDS(views, bins))

// The reading itself: spikes, dropouts, and values in the gap between two modes.
#define LEARNLET_VIEW_VALUE 1

// The short mean: small steps.
#define LEARNLET_VIEW_MEAN 2

// The long mean, as it was in training: slow ramps.
#define LEARNLET_VIEW_DRIFT 4

// The short-term RMS: more noise or less.
#define LEARNLET_VIEW_RMS 8

// The time since the signal crossed its long mean: a stuck sensor, or a missing cycle.
#define LEARNLET_VIEW_DWELL 16

// The reading less the long mean: a value that is normal only at other times.
#define LEARNLET_VIEW_RESIDUAL 32

// The number of views that there are, which the default configuration all uses.
#define LEARNLET_MAX_VIEWS 6

// The fewest bins for a view.
#define LEARNLET_MIN_BINS 4

// The bins for a view that `learnlet watch` uses.
#define LEARNLET_DEFAULT_BINS 16

// The most bins for a view.
#define LEARNLET_MAX_BINS 128

// The most intervals in a view's region.
#define LEARNLET_MAX_INTERVALS 4

#define LEARNLET_STATE_WORDS 29

#define LEARNLET_FILTER_WORDS 27

#define LEARNLET_VIEW_WORDS 15

#define LEARNLET_BIN_WORDS 3

#define LEARNLET_ENVELOPE_WORDS 5

// The row is good.
#define LEARNLET_VIOLATION_NONE 0

// Category `index` has none of its known values, or several.
#define LEARNLET_VIOLATION_CATEGORY 1

// The row breaks clause `index`.
#define LEARNLET_VIOLATION_CLAUSE 2

// The row matches no term, and is nearest to term `index`.
#define LEARNLET_VIOLATION_NO_TERM 3

// Bit `index` is set, past the end of the row.
#define LEARNLET_VIOLATION_STRAY_BIT 4

// LEARNLET_OK, or one of the negative LEARNLET_ERROR values.
typedef int32_t learnlet_status;

// A DFA, NFA, UFA or AFA, run in place.
typedef struct {
    size_t opaque[16];
} learnlet_acceptor;

// A multiplicity automaton over Z_p, run in place.
typedef struct {
    uint64_t aligned;
    size_t opaque[18];
} learnlet_weighted;

// A Mealy or Moore machine and its current state, run in place.
typedef struct {
    size_t opaque[5];
} learnlet_transducer;

// The detector's settings. Every value is valid; one past its range acts as the limit.
// Times are in readings.
typedef struct {
    // The length of training, in which nothing alarms.
    uint32_t training;
    // At most one normal reading in this many should be in alarm. Detectors that share an alarm
    // share its rate: multiply by their number.
    uint32_t false_alarm_one_in;
    // After a report, no other is raised for this long, unless the alarm grows fourfold.
    uint32_t hold_off;
    // Only one reading in this many is judged and learned.
    uint16_t decimation;
    // An alarm needs this many abnormal judged readings in a row.
    uint8_t debounce;
    // The LEARNLET_VIEW bits of the views that may fire.
    uint8_t views;
    // The time constant of the short mean and the RMS is 2 to this power, up to 24.
    uint8_t short_log2;
    // The time constant of the long mean is 2 to this power, up to 24.
    uint8_t long_log2;
    // About 2 to this power judged readings are remembered, up to 24.
    uint8_t memory_log2;
    // Whether nothing is learned after training.
    bool frozen;
} learnlet_config;

// A detector for one channel.
typedef struct {
    size_t opaque[9];
} learnlet_detector;

// The detector's judgement of one reading.
typedef struct {
    // The LEARNLET_VIEW bits of the views in alarm: 0 for a normal reading, and in training.
    uint8_t reasons;
    // The view that is furthest outside its region, or 0.
    uint8_t worst;
    // 256 times the logarithm to base 2 of how far outside that is, against its region's width.
    int16_t severity;
    // Whether this is the reading on which to report the alarm.
    bool raised;
} learnlet_verdict;

// The values from `low` to `high`, both included.
typedef struct {
    int32_t low;
    int32_t high;
} learnlet_interval;

// What one view has learned. The value is in readings, and the dwell in a number of readings.
// The other views are in units of 2^-gain_log2 readings, and the two means count from `origin`.
typedef struct {
    // An alarm starts when the view is in none of the first `count` of these.
    learnlet_interval intervals[LEARNLET_MAX_INTERVALS];
    uint32_t count;
    // The view's value at the latest judged reading.
    int32_t latest;
    int32_t origin;
    int8_t gain_log2;
    // Whether the detector is still in training.
    bool training;
} learnlet_learned;

// The intervals that `learnlet levels` found, run in place.
typedef struct {
    size_t opaque[3];
} learnlet_levels;

// Clauses or a DNF, run in place.
typedef struct {
    size_t opaque[19];
} learnlet_rules;

// Why a row is rejected, if it is.
typedef struct {
    // A LEARNLET_VIOLATION value.
    uint32_t kind;
    // Counted from 0.
    uint32_t index;
} learnlet_violation;

// The call succeeded.
#define LEARNLET_OK 0

// A pointer is null, or is not aligned for its type.
#define LEARNLET_ERROR_POINTER -1

// The handle has not been set up.
#define LEARNLET_ERROR_HANDLE -2

// There is no such channel, view, symbol or number of bins.
#define LEARNLET_ERROR_ARGUMENT -3

// The memory or buffer is too short.
#define LEARNLET_ERROR_NO_ROOM -4

// The words are not a model. Erased flash gives this.
#define LEARNLET_ERROR_NOT_A_MODEL -5

// A later release of learnlet wrote the model.
#define LEARNLET_ERROR_NEWER_VERSION -6

// The model is cut short, fails its checksum, or is inconsistent.
#define LEARNLET_ERROR_DAMAGED -7

// The model is of another kind than the function runs.
#define LEARNLET_ERROR_WRONG_KIND -8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Validates an acceptor. An exported header gives the length of its scratch; a DFA needs none.
learnlet_status learnlet_acceptor_load(learnlet_acceptor *acceptor,
                                       uint32_t *scratch,
                                       size_t scratch_words,
                                       const uint32_t *model,
                                       size_t model_words);

// Judges a whole word. One with a symbol outside the alphabet is not accepted.
learnlet_status learnlet_acceptor_accepts(learnlet_acceptor *acceptor,
                                          const uint16_t *word,
                                          size_t length,
                                          bool *accepted);

// Takes one symbol in a DFA, whose `state` the caller keeps and starts at 0. `accepted` tells
// whether the word so far is accepted.
learnlet_status learnlet_acceptor_step(const learnlet_acceptor *acceptor,
                                       uint32_t *state,
                                       uint16_t symbol,
                                       bool *accepted);

// Validates a weighted automaton. An exported header gives the length of its scratch.
learnlet_status learnlet_weighted_load(learnlet_weighted *weighted,
                                       uint32_t *scratch,
                                       size_t scratch_words,
                                       const uint32_t *model,
                                       size_t model_words);

// Weighs a whole word. It is accepted if its weight is not 0.
learnlet_status learnlet_weighted_weight(learnlet_weighted *weighted,
                                         const uint16_t *word,
                                         size_t length,
                                         uint32_t *weight);

// Validates a Mealy or Moore machine, and stands at its start.
learnlet_status learnlet_transducer_load(learnlet_transducer *transducer,
                                         const uint32_t *model,
                                         size_t model_words);

// Takes one input, and gives the output that the machine expects for it.
learnlet_status learnlet_transducer_step(learnlet_transducer *transducer,
                                         uint16_t input,
                                         uint16_t *expected);

// Goes back to the start.
learnlet_status learnlet_transducer_reset(learnlet_transducer *transducer);

// Fills in the settings that `learnlet watch` uses by default.
learnlet_status learnlet_default_config(learnlet_config *config);

// Sets up an untrained detector in `memory`, which needs LEARNLET_DETECTOR_WORDS words for the
// configuration's views and `bins`.
learnlet_status learnlet_detector_init(learnlet_detector *detector,
                                       uint32_t *memory,
                                       size_t memory_words,
                                       const learnlet_config *config,
                                       size_t bins);

// Copies one channel of a saved or exported model to `memory`, and goes on from there with the
// saved settings. The model is not needed afterwards. After a reboot, call
// learnlet_detector_restart next.
learnlet_status learnlet_detector_load(learnlet_detector *detector,
                                       uint32_t *memory,
                                       size_t memory_words,
                                       const uint32_t *model,
                                       size_t model_words,
                                       size_t channel);

// Writes an array of detectors to `buffer` as one model, which `learnlet show` opens too.
// The buffer needs LEARNLET_SAVE_WORDS words; `written` receives the number that were used.
learnlet_status learnlet_detector_save(const learnlet_detector *detectors,
                                       size_t channels,
                                       uint32_t *buffer,
                                       size_t buffer_words,
                                       size_t *written);

// Judges a reading and learns from it, in bounded time.
learnlet_status learnlet_detector_push(learnlet_detector *detector,
                                       int32_t reading,
                                       learnlet_verdict *verdict);

// Stops learning for the moment, as during maintenance, or resumes it. Alarms go on.
learnlet_status learnlet_detector_pause(learnlet_detector *detector, bool paused);

// Sets whether nothing is learned after training.
learnlet_status learnlet_detector_freeze(learnlet_detector *detector, bool frozen);

// Ends training now.
learnlet_status learnlet_detector_finish_training(learnlet_detector *detector);

// Marks a break in the signal, such as a reboot. All that was learned stays.
learnlet_status learnlet_detector_restart(learnlet_detector *detector);

// Reads out what one LEARNLET_VIEW has learned.
learnlet_status learnlet_detector_learned(const learnlet_detector *detector,
                                          uint8_t view,
                                          learnlet_learned *learned);

// Validates a level set.
learnlet_status learnlet_levels_load(learnlet_levels *levels,
                                     const uint32_t *model,
                                     size_t model_words);

// How far a reading is from the nearest interval: 0 inside, and UINT32_MAX if there is none.
learnlet_status learnlet_levels_distance(const learnlet_levels *levels,
                                         int32_t reading,
                                         uint32_t *distance);

// Validates a model of rules.
learnlet_status learnlet_rules_load(learnlet_rules *rules,
                                    const uint32_t *model,
                                    size_t model_words);

// Judges a row of one word, by the fastest way.
learnlet_status learnlet_rules_accepts_word(const learnlet_rules *rules,
                                            uint32_t word,
                                            bool *accepted);

// Judges a packed row, and names what it breaks. An exported header gives the row's layout.
learnlet_status learnlet_rules_check(const learnlet_rules *rules,
                                     const uint32_t *row,
                                     size_t row_words,
                                     learnlet_violation *violation);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LEARNLET_H */
