/* BBC micro:bit v1: nRF51822, Cortex-M0. The last 24K of its 256K of flash keep what was learned. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 232K
  RAM   : ORIGIN = 0x20000000, LENGTH = 16K
}
