/* As much memory as the micro:bit has, at its addresses unless others are defined. */
MEMORY
{
  FLASH (rx) : ORIGIN = DEFINED(flash_start) ? flash_start : 0x00000000, LENGTH = 256K
  RAM (rw)   : ORIGIN = DEFINED(ram_start) ? ram_start : 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(4) { data_start = .; *(.data .data.* .sdata .sdata.*) data_end = .; } > RAM AT > FLASH
  .bss : ALIGN(4) { bss_start = .; *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(8); end = .; } > RAM
  data_image = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
