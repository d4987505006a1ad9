name: learnlet
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
