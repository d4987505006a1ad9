//! What all the families share: tables, saved models, and the way to a device.

mod boards;
mod budgets;
mod flash;
mod manual;
mod table;
