// The least that brings a Cortex-M from reset to main, with printf through semihosting.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char data_start[], data_end[], data_image[], bss_start[], end[], stack_top[];
void initialise_monitor_handles(void);
int main(void);

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; // CPACR: switch the FPU on
    __asm__ volatile("dsb\n isb");
#endif
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(end - bss_start));
    initialise_monitor_handles();
    exit(main());
}

static void fault(void) { abort(); }

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
