version: "@VERSION@"
description: Learns how a signal normally behaves and raises alarms, with no heap and no FPU
license: MIT OR Apache-2.0
targets: [esp32c2, esp32c3, esp32c5, esp32c6, esp32c61, esp32h2]
dependencies:
  idf: ">=5.0"
