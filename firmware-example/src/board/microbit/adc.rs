//! The nRF51's ADC, which QEMU does not emulate.

use super::chip;
use crate::sensor::Sensor;

/// The voltages on the edge connector's pads 0, 1 and 2, from 0 to 1023 at the supply.
#[derive(Default)]
pub struct EdgePins(());

impl Sensor<3> for EdgePins {
    /// Takes 68 µs a channel.
    fn sample(&mut self) -> [i32; 3] {
        use nrf51_pac::adc::config::PSEL_A::{ANALOG_INPUT2, ANALOG_INPUT3, ANALOG_INPUT4};
        let adc = chip().ADC;
        adc.enable.write(|w| w.enable().enabled());
        [ANALOG_INPUT4, ANALOG_INPUT3, ANALOG_INPUT2].map(|input| {
            adc.config.write(|w| {
                w.res()._10bit().psel().variant(input);
                w.inpsel().analog_input_one_third_prescaling();
                w.refsel().supply_one_third_prescaling()
            });
            adc.events_end.reset();
            // SAFETY: writing 1 triggers a task.
            adc.tasks_start.write(|w| unsafe { w.bits(1) });
            while adc.events_end.read().bits() == 0 {}
            adc.result.read().result().bits().into()
        })
    }
}
