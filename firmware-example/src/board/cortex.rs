//! What the Cortex-M boards share.

pub use cortex_m::asm::wfi as wait_for_interrupt;
pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};

/// The address of the last word on the stack.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: reads a register and nothing else.
    unsafe { core::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

/// Restarts the board, as its reset button does.
pub fn reset() -> ! {
    cortex_m::peripheral::SCB::sys_reset()
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    defmt::panic!("hard fault at {=u32:#x}", frame.pc())
}
