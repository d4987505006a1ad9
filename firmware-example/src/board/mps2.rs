//! Arm's MPS2 with the AN386 image: a Cortex-M4F with the CMSDK peripherals.

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;

use super::Register;
pub use super::cortex::*;

/// The rate of [`ticks`].
pub const TICKS_A_MICROSECOND: u32 = 25;

// SAFETY: the addresses are those of the AN386 memory map.
const TIMER_CONTROL: Register<u32> = unsafe { Register::at(0x4000_0000) };
const TIMER_VALUE: Register<u32> = unsafe { Register::at(0x4000_0004) };
const TIMER_RELOAD: Register<u32> = unsafe { Register::at(0x4000_0008) };
const UART_DATA: Register<u32> = unsafe { Register::at(0x4000_4000) };
const UART_STATE: Register<u32> = unsafe { Register::at(0x4000_4004) };
const UART_CONTROL: Register<u32> = unsafe { Register::at(0x4000_4008) };
const UART_DIVIDER: Register<u32> = unsafe { Register::at(0x4000_4010) };

const TRANSMIT: u32 = 1;
const RECEIVE: u32 = 2;

/// Starts the clock.
pub fn start() {
    TIMER_RELOAD.write(u32::MAX);
    TIMER_CONTROL.write(1);
}

/// A clock that wraps around.
#[inline(always)]
pub fn ticks() -> u32 {
    !TIMER_VALUE.read()
}

pub(super) fn start_timer(microseconds: u32) {
    // SAFETY: nothing else uses SysTick.
    let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(microseconds * TICKS_A_MICROSECOND - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

#[exception]
fn SysTick() {
    super::on_timer();
}

pub(super) fn open_uart() {
    UART_DIVIDER.write(TICKS_A_MICROSECOND * 1_000_000 / 115_200);
    UART_CONTROL.write(TRANSMIT | RECEIVE);
}

pub(super) fn receive() -> Option<u8> {
    (UART_STATE.read() & RECEIVE != 0).then(|| UART_DATA.read() as u8)
}

pub(super) fn send(byte: u8) {
    while UART_STATE.read() & TRANSMIT != 0 {}
    UART_DATA.write(byte.into());
}
