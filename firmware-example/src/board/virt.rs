//! QEMU's RISC-V `virt` machine.

use core::sync::atomic::{AtomicU32, Ordering};

pub use riscv::asm::wfi as wait_for_interrupt;
use riscv::interrupt::Interrupt;
use riscv::register::{mcycle, mepc};
pub use riscv_rt::entry;

use super::Register;

/// The rate of [`ticks`].
pub const TICKS_A_MICROSECOND: u32 = 1000 >> TICK_SHIFT;

/// When QEMU counts instructions, `mcycle` is in nanoseconds. Coarser ticks wrap around later.
const TICK_SHIFT: u32 = 3;
const TIMER_TICKS_A_MICROSECOND: u32 = 10;

// SAFETY: the addresses are those of the machine's CLINT and its 16550 UART.
const TIMER_DEADLINE: Register<u64> = unsafe { Register::at(0x0200_4000) };
const TIMER_VALUE: Register<u64> = unsafe { Register::at(0x0200_BFF8) };
const UART_DATA: Register<u8> = unsafe { Register::at(0x1000_0000) };
const UART_STATUS: Register<u8> = unsafe { Register::at(0x1000_0005) };

const RECEIVED: u8 = 1;
const READY_TO_SEND: u8 = 1 << 5;

static PERIOD: AtomicU32 = AtomicU32::new(0);

/// The clock runs from reset.
pub fn start() {}

/// A clock that wraps around.
#[inline(always)]
pub fn ticks() -> u32 {
    (mcycle::read64() >> TICK_SHIFT) as u32
}

/// The address of the last word on the stack.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: reads a register and nothing else.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

pub(super) fn start_timer(microseconds: u32) {
    PERIOD.store(microseconds * TIMER_TICKS_A_MICROSECOND, Ordering::Relaxed);
    set_deadline(TIMER_VALUE.read());
    // SAFETY: this is not called inside a critical section.
    unsafe {
        riscv::interrupt::enable_interrupt(Interrupt::MachineTimer);
        riscv::interrupt::enable();
    }
}

fn set_deadline(after: u64) {
    TIMER_DEADLINE.write(after + u64::from(PERIOD.load(Ordering::Relaxed)));
}

#[riscv_rt::core_interrupt(Interrupt::MachineTimer)]
fn timer() {
    set_deadline(TIMER_DEADLINE.read());
    super::on_timer();
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn fault(_: &riscv_rt::TrapFrame) -> ! {
    defmt::panic!("exception at {=usize:#x}", mepc::read())
}

pub(super) fn open_uart() {}

pub(super) fn receive() -> Option<u8> {
    (UART_STATUS.read() & RECEIVED != 0).then(|| UART_DATA.read())
}

pub(super) fn send(byte: u8) {
    while UART_STATUS.read() & READY_TO_SEND == 0 {}
    UART_DATA.write(byte);
}
