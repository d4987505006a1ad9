//! The BBC micro:bit v1: an nRF51822.

mod adc;
mod flash;

use nrf51_pac::{Interrupt, NVIC, Peripherals, interrupt};

pub use self::adc::EdgePins;
pub use self::flash::Flash;
pub use super::cortex::*;

/// The rate of [`ticks`].
pub const TICKS_A_MICROSECOND: u32 = 16;

/// The pins that lead to the USB interface chip.
const TX_PIN: u32 = 24;
const RX_PIN: u32 = 25;

fn chip() -> Peripherals {
    // SAFETY: only this board's module touches the peripherals, and each has one job.
    unsafe { Peripherals::steal() }
}

/// Starts the clock.
pub fn start() {
    let clock = chip().TIMER0;
    clock.bitmode.write(|w| w.bitmode()._32bit());
    // SAFETY, here and in each `bits` below: the value is one that the reference manual allows.
    clock.prescaler.write(|w| unsafe { w.bits(0) });
    clock.tasks_start.write(|w| unsafe { w.bits(1) });
}

/// A clock that wraps around.
#[inline(always)]
pub fn ticks() -> u32 {
    let clock = chip().TIMER0;
    clock.tasks_capture[0].write(|w| unsafe { w.bits(1) });
    clock.cc[0].read().bits()
}

pub(super) fn start_timer(microseconds: u32) {
    // The timer counts microseconds, in 16 bits, from reset.
    let timer = chip().TIMER1;
    timer.prescaler.write(|w| unsafe { w.bits(4) });
    timer.cc[0].write(|w| unsafe { w.bits(microseconds) });
    timer.shorts.write(|w| w.compare0_clear().enabled());
    timer.intenset.write(|w| w.compare0().set());
    timer.tasks_start.write(|w| unsafe { w.bits(1) });
    // SAFETY: no critical section relies on this interrupt being masked.
    unsafe { NVIC::unmask(Interrupt::TIMER1) };
}

#[interrupt]
fn TIMER1() {
    chip().TIMER1.events_compare[0].reset();
    super::on_timer();
}

pub(super) fn open_uart() {
    let Peripherals { GPIO: pins, UART0: uart, .. } = chip();
    pins.outset.write(|w| unsafe { w.bits(1 << TX_PIN) });
    pins.pin_cnf[TX_PIN as usize].write(|w| w.dir().output());
    pins.pin_cnf[RX_PIN as usize].write(|w| w.input().connect());
    uart.pseltxd.write(|w| unsafe { w.bits(TX_PIN) });
    uart.pselrxd.write(|w| unsafe { w.bits(RX_PIN) });
    uart.baudrate.write(|w| w.baudrate().baud115200());
    uart.enable.write(|w| w.enable().enabled());
    uart.tasks_startrx.write(|w| unsafe { w.bits(1) });
    uart.tasks_starttx.write(|w| unsafe { w.bits(1) });
}

pub(super) fn receive() -> Option<u8> {
    let uart = chip().UART0;
    (uart.events_rxdrdy.read().bits() != 0).then(|| {
        uart.events_rxdrdy.reset();
        uart.rxd.read().bits() as u8
    })
}

pub(super) fn send(byte: u8) {
    let uart = chip().UART0;
    uart.events_txdrdy.reset();
    uart.txd.write(|w| unsafe { w.bits(byte.into()) });
    while uart.events_txdrdy.read().bits() == 0 {}
}
