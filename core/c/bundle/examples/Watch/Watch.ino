// Learns the signal on pin A0 for ten seconds, and then reports whatever does not fit it.

#include <learnlet.h>

const size_t WORDS = LEARNLET_DETECTOR_WORDS(LEARNLET_MAX_VIEWS, LEARNLET_DEFAULT_BINS);
uint32_t memory[WORDS];
learnlet_detector detector;

void setup() {
  Serial.begin(115200);
  learnlet_config config;
  learnlet_default_config(&config);
  learnlet_detector_init(&detector, memory, WORDS, &config, LEARNLET_DEFAULT_BINS);
}

void loop() {
  int32_t reading = analogRead(A0);
  learnlet_verdict verdict;
  if (learnlet_detector_push(&detector, reading, &verdict) == LEARNLET_OK && verdict.raised) {
    Serial.print("ALARM reading=");
    Serial.println(reading);
  }
  delay(10);
}
