/* BBC micro:bit v1: nRF51822, Cortex-M0. The last 48K of its 256K of flash keep what was learned. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 208K
  RAM   : ORIGIN = 0x20000000, LENGTH = 16K
}
