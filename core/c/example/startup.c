// The least that brings a Cortex-M or a RISC-V from reset to main, and prints through semihosting.
// It needs no C library.

#include <stdint.h>

extern char data_start[], data_end[], data_image[], bss_start[], end[], stack_top[];
int main(void);

enum { WRITE_STRING = 0x04, EXIT = 0x18, HAS_SUCCEEDED = 0x20026, HAS_FAILED = 0x20023 };

static void semihost(uintptr_t operation, uintptr_t argument) {
#ifdef __riscv
    register uintptr_t first __asm__("a0") = operation, second __asm__("a1") = argument;
    __asm__ volatile(".balign 16\n .option push\n .option norvc\n"
                     "slli x0, x0, 31\n ebreak\n srai x0, x0, 7\n .option pop"
                     : "+r"(first) : "r"(second) : "memory");
#else
    register uintptr_t first __asm__("r0") = operation, second __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(first) : "r"(second) : "memory");
#endif
}

void print(const char *text) { semihost(WRITE_STRING, (uintptr_t)text); }

void stop(int status) { semihost(EXIT, status == 0 ? HAS_SUCCEEDED : HAS_FAILED); }

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; // CPACR: switch the FPU on
    __asm__ volatile("dsb\n isb");
#endif
    for (char *to = data_start, *from = data_image; to < data_end;) *to++ = *from++;
    for (char *to = bss_start; to < end;) *to++ = 0;
    stop(main());
}

#ifdef __riscv
__asm__(".pushsection .vectors, \"ax\"\n la sp, stack_top\n j reset\n .popsection");
#else
static void fault(void) { stop(1); }

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
#endif
